/** The address of a file, packed with Brotli: see vite.config.ts. */
declare module "*?brotli" {
  const url: string;
  export default url;
}
