/** The compiled request module. The build resolves this to Latin-1 text, or for workerd to a `WebAssembly.Module`. */
declare module "deltafold:request-wasm" {
  const binary: string | WebAssembly.Module;
  export default binary;
}
