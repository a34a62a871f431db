// npm run tarballs: packs the checkout and prints the tarballs' paths.

import { pack, tarballs } from "../../toolchain/pack.ts";

pack();
console.log(Object.values(tarballs).join("\n"));
