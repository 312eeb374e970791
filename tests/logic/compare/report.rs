//! The report for a ticket.

use api::{frames::FrameKind, runs::RunStatus};
use model::{
    calendar::MINUTE,
    compare::{
        original::{NO_PREFETCH, OriginalRun},
        report::{DRAFT_CHANGED, Surroundings, markdown},
    },
    fork::{Answer, Click, Mark, Sides},
};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::fork::{
    server::Act::*,
    world::{FIRST, FORK, World},
};

const LINK: &str = "https://retake.example/#/acme/agents/support/topics/t1?message=7";

fn report(world: &World) -> String {
    let original = OriginalRun { revision: Some(3), ..OriginalRun::default() };
    let around = Surroundings { link: LINK.into(), original, has_prefetch_tools: true, ..Surroundings::default() };
    markdown(world.fork(), world.attempts(), &around)
}

#[track_caller]
fn check_has(report: &str, parts: &[&str]) {
    for part in parts {
        assert!(report.contains(part), "{part} is not in:\n{report}");
    }
}

#[test]
fn a_report_starts_with_the_result_and_what_was_tested() {
    let mut world = World::forked(&[Reply("The new reply")]);
    world.click(Click::Choose(FORK, Sides::Both)).click(Click::SetAttempts(FORK, 2)).send().run();
    let report = report(world.click(Click::Mark(FIRST, Some(Mark::Bad))));
    let start = "# Draft: 2 of 2 replied. Deployed: 0 of 2 good (1 not marked).\n\n\
                 - Draft (version 1, based on revision 6): 2 of 2 replied.\n- Deployed (revision 6): ";
    assert!(report.starts_with(start), "{report}");
    check_has(&report, &[LINK, "Two  spaces", "Original (revision 3)", "The old reply", "Tools: not known"]);
    check_has(&report, &["### Draft 1 and 2 (2 of 2): replied\n", "The new reply"]);
    assert_eq!(report.matches(NO_PREFETCH).count(), 1);
}

#[test]
fn it_has_consults_with_their_answers_and_every_write_of_every_turn() {
    let mut world = World::ran(&[Consult, Write(1), Reply("Done")]);
    world.answer(0, Answer::Advise("Only half".into()), false).run().answer(1, Answer::Reject, false).run();
    world.server.script = vec![Write(2)];
    check_has(
        &report(world.click(Click::ConfirmUnheld(FORK)).follow_up(FIRST, "And?").run()),
        &[
            "Consult with `Billing`: answered",
            "May I?",
            "Only half",
            "Write `crm.refund`: rejected",
            "9007199254740993",
            "1 write asked for, 2 tool calls seen with holding off",
            "Tools: `crm.refund`, `crm.refund`. None waited for approval",
            "Caveat: Writes were not held in this turn.",
        ],
    );
}

#[test]
fn it_has_each_caveat_and_names_a_failed_attempt_as_failed() {
    let mut world = World::forked(&[Blocked("Mail")]).without_run_records();
    world.server.first_scripts = [vec![Fail]].into();
    world.click(Click::Choose(FORK, Sides::Both)).send().settle().cut(1).run_only(1).run().wait(MINUTE);
    world.server.draft_version = Some(2);
    let report = report(world.click(Click::DraftChanged("support".into())).settle());
    check_has(&report, &["### Deployed 1: failed", "### Draft 1: may still be running", DRAFT_CHANGED]);
    check_has(&report, &["Tool steps may be missing.", "A reply or a blocked send", "It may be a blocked send"]);
}

#[test]
fn an_original_run_that_waits_is_called_neither_silent_nor_failed() {
    let mut fork = World::forked(&[]).fork().clone();
    fork.original.reply = None;
    for status in [RunStatus::Waiting, RunStatus::Unknown] {
        let explanation = OriginalRun { status, ..OriginalRun::default() }.explanation(&fork).unwrap();
        assert!(explanation.contains("waiting") && !explanation.contains("silent") && !explanation.contains("fail"));
    }
}

#[test]
fn no_text_breaks_out_of_its_quotation() {
    for text in ["```\n# LEAK", "`` ` LEAK `", "\r`````\r\n\r\n<b>LEAK</b>", "~~~\n\n[LEAK](x)\\", "\n\n    LEAK\n`"] {
        let mut world = World::forked(&[Reply(text)]);
        world.click(Click::Edit(FORK, text.into())).send().settle();
        for frame in [
            FrameKind::ToolCall { name: text.into(), call: None, summary: None },
            FrameKind::Blocked { text: text.into(), target: Some(text.into()) },
            FrameKind::PendingConsult { operation: "o".into(), advisor: text.into(), question: text.into() },
            FrameKind::Failed(text.into()),
        ] {
            world.hear_frame(frame);
        }
        let mut fork = world.run().follow_up(FIRST, text).run().fork().clone();
        (fork.anchor.agent, fork.original.reply) = (text.into(), Some(text.into()));
        let original = OriginalRun { error: Some(text.into()), ..OriginalRun::default() };
        let report = markdown(&fork, world.attempts(), &Surroundings { original, ..Surroundings::default() });

        let (mut in_fence, mut quoted) = (false, 0);
        for event in Parser::new_ext(&report, Options::all()) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => in_fence = true,
                Event::End(TagEnd::CodeBlock) => in_fence = false,
                Event::Code(code) => quoted += code.matches("LEAK").count(),
                Event::Text(text) if in_fence => quoted += text.matches("LEAK").count(),
                _ => {}
            }
        }
        assert_eq!((quoted, report.matches("LEAK").count()), (13, 13), "{report}");
    }
}
