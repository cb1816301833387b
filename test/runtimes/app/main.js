import { probe } from "./probe.js";

probe().then((report) => console.log(report));
