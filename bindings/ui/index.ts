export { cancelView, reduceItem } from "./reduce.js";
export { emptyView, type View, type ViewItem, type ViewPart } from "./view.js";
