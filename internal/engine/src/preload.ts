import { tap } from "./tap.ts";

tap();
