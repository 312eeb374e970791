//! The report for a ticket.

use api::frames::Frame;
use model::{
    compare::report::{ProductionRun, markdown},
    fork::{Answer, Click, Mark, Response},
};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::fork::{
    server::Act::*,
    world::{FIRST, World},
};

const LINK: &str = "https://retake.example/#/acme/agents/support/topics/t1?message=7";

#[test]
fn a_report_has_the_link_message_original_attempts_tools_and_marks() {
    let mut world = World::ran(&[Write(1), Reply("The new reply")]);
    world.answer(0, Answer::Reject, false).run().click(Click::Mark(FIRST, Some(Mark::Good)));
    let report = markdown(&world.machine, LINK, &ProductionRun { revision: Some(3), ..ProductionRun::default() });
    for part in [
        LINK,
        "Two  spaces",
        "Original (revision 3)",
        "The old reply",
        "Tools: not known",
        "Deployed 1, marked good",
        "Write `crm.refund`: rejected",
        "The new reply",
        "deployed: 1 of 1 good",
    ] {
        assert!(report.contains(part), "{part} is not in:\n{report}");
    }
}

#[test]
fn no_text_breaks_out_of_its_quotation() {
    for text in ["```\n# LEAK", "`` ` LEAK `", "\r`````\r\n\r\n<b>LEAK</b>", "~~~\n\n[LEAK](x)\\", "\n\n    LEAK\n`"] {
        let mut world = World::forked(&[Reply(text)]);
        world.click(Click::Edit(text.into())).click(Click::Send).settle();
        for frame in [
            Frame::ToolCall { name: text.into(), call: None, summary: None },
            Frame::Blocked { text: text.into(), target: None },
            Frame::Failed(text.into()),
        ] {
            world.hear(FIRST, Response::Frame(frame));
        }
        world.run().click(Click::EditFollowUp(FIRST, text.into())).click(Click::SendFollowUp(FIRST)).run();
        let fork = world.machine.fork.as_mut().unwrap();
        (fork.anchor.agent, fork.production.reply) = (text.into(), Some(text.into()));
        let run =
            ProductionRun { error: Some(text.into()), tools: Some(vec![text.into()]), ..ProductionRun::default() };
        let report = markdown(&world.machine, LINK, &run);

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
        assert_eq!((quoted, report.matches("LEAK").count()), (11, 11), "{report}");
    }
}
