// False and true alarms of the judgement of trouble, on seeded simulations. They run natively, and count no time.

import { execFileSync } from "node:child_process";

export default function alarms() {
  execFileSync("cargo", ["run", "--locked", "--quiet", "--example", "alarms_bench"], { stdio: "inherit" });
}
