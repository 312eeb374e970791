// A job that is stopped or killed leaves nothing behind.

import { cases, casesFile, refundCase } from "./support/cases.js";
import { draftOf, expect, expectClean, test, untilSent, withPromptFile } from "./support/cli-fixtures.js";
import { verdicts } from "./support/cli.js";
import { received } from "./support/fork.js";

const refunds = Array.from({ length: 40 }, (_, index) =>
  refundCase(`Refund ${index}`, { tool_called: "issue_refund" }),
);
const slow = { ...cases.passes, id: "slow", topic: "slow-tool", message: "2206" };

test.use({ demoFlags: ["--frame-delay-ms", "150"] });
test.beforeEach(async ({ demo, machine }) => {
  await withPromptFile(demo, machine);
  await machine.write("refunds.json", casesFile(refunds));
  await machine.write("slow.json", casesFile([slow]));
  await machine.write("quick.json", casesFile([cases.passes]));
});

for (const signals of [["SIGINT"], ["SIGTERM"], ["SIGINT", "SIGTERM"]]) {
  test(`${signals.join(" and ")}: writes are rejected, then the draft is removed, and the reports are written`, async ({
    demo,
    machine,
  }) => {
    const job = machine.retake("test refunds.json --prompt prompt.md --json r.json --junit r.xml --markdown r.md");
    await untilSent(demo, "/turns", 4);
    signals.forEach(job.kill);
    expect(await job).toMatchObject({ code: 3, stdout: expect.stringContaining("A signal stopped the job") });

    const { requests } = await demo.log();
    const turns = (await received(demo, "/turns")).length;
    expect([turns <= 8, (await received(demo, ":respond")).length]).toEqual([true, turns]);
    expect(requests.filter(({ method }) => method !== "GET").at(-1).method).toBe("DELETE");
    expect(await draftOf(demo)).toBeNull();
    await expectClean(demo);
    expect(Object.values(verdicts(await machine.json("r.json")))).toEqual(Array(40).fill("incomplete"));
    expect(await machine.read("r.xml")).toContain('errors="40"');
    expect(await machine.read("r.md")).toContain("A signal stopped the job");
  });
}

test("a signal while the draft is being saved waits for that, and removes it", async ({ demo, machine }) => {
  await demo.addFault({ method: "GET", path: "/revisions/6/draft", fault: "slow", times: 1 });
  await demo.addFault({ method: "PUT", path: "/draft", fault: "slow" });
  const job = machine.retake("test quick.json --prompt prompt.md --json r.json");
  await expect.poll(async () => (await received(demo, "/draft")).some(({ method }) => method === "PUT")).toBe(true);
  job.kill("SIGTERM");
  expect((await job).code).toBe(3);
  expect(verdicts(await machine.json("r.json"))).toEqual({ silent: "incomplete" });
  expect([await draftOf(demo), await received(demo, "/turns")]).toEqual([null, []]);
});

test("a turn that outlasts the signal is named, and the next job rejects its write", async ({ demo, machine }) => {
  const job = machine.retake("test slow.json --attempts 1");
  await untilSent(demo, "/turns");
  job.kill("SIGINT");
  expect(await job).toMatchObject({ code: 4, stdout: expect.stringContaining("may still ask for a write") });

  const next = machine.retake("test quick.json --attempts 1");
  await untilSent(demo, "/turns", 2);
  await demo.finishSlowTool();
  expect(await next).toMatchObject({ code: 0, stderr: expect.stringContaining("It is now rejected") });
  await expectClean(demo);
});

test("after SIGKILL, the next job on that machine cleans up", async ({ demo, machine }) => {
  const job = machine.retake("test slow.json --prompt prompt.md --attempts 1");
  await untilSent(demo, "/turns", 2);
  job.kill("SIGKILL");
  await job;
  await expect
    .poll(async () => {
      await demo.finishRunningTools();
      return (await demo.log()).pendingApprovals.length;
    })
    .toBe(2);
  expect(await draftOf(demo)).not.toBeNull();

  const next = await machine.retake("test quick.json --attempts 1");
  expect(next).toMatchObject({ code: 0, stderr: expect.stringContaining("had left 2 writes") });
  expect(await draftOf(demo)).toBeNull();
  await expectClean(demo);
});

test("a job leaves the sandboxes and the draft of one that is still running alone", async ({ demo, machine }) => {
  const job = machine.retake("test slow.json --prompt prompt.md --attempts 1");
  await untilSent(demo, "/turns", 2);
  expect((await machine.retake("test quick.json --attempts 1")).code).toBe(0);
  expect((await demo.log()).openSessions).toHaveLength(2);
  expect(await draftOf(demo)).not.toBeNull();
  await demo.finishSlowTool();
  expect((await job).code).toBe(1);
});

test("a closed pipe does not end the clean-up", async ({ demo, machine }) => {
  const job = machine.retake("test quick.json --prompt prompt.md --attempts 1");
  job.child.stdout.destroy();
  job.child.stderr.destroy();
  expect([(await job).code, await draftOf(demo)]).toEqual([0, null]);
});
