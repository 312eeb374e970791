//! "What changed in the prompt": the original's system blocks against those of each revision under test.

use futures::future::try_join;
use leptos::prelude::*;

use super::{
    diff,
    workbench::{Layout, Workbench},
};
use crate::{
    api::agents,
    model::{
        compare::prompt::{self, BlockChange, BlockDiff},
        fork::Side,
        format::{NO_VALUE, count},
    },
    ui::{
        load::Load,
        reactive::remount,
        widgets::{
            controls::disclosure,
            message_text::code_block,
            status::{Tone, badge, failure, group, note, paragraph, span},
        },
    },
};

pub fn view(work: Workbench) -> AnyView {
    let contents = move |()| {
        let revisions = move || {
            (work.production.read().revision, work.bench.read().sides, work.deployed_revision(), work.draft_base())
        };
        remount(revisions, move |(original, sides, deployed, draft_base)| {
            let Some(original) = original else {
                return note("The revision that ran the original is not known, so there is nothing to compare with.");
            };
            let one = |side: &Side| match if *side == Side::Draft { draft_base.or(deployed) } else { deployed } {
                Some(tested) => against(work, original, *side, tested),
                None => note("The revision under test is not known."),
            };
            sides.each().iter().map(one).collect::<Vec<_>>().into_any()
        })
    };
    group("card", vec![disclosure("What changed in the prompt".into(), RwSignal::new(false), Callback::new(contents))])
}

fn against(work: Workbench, original: u32, side: Side, tested: u32) -> AnyView {
    if side == Side::Deployed && tested == original {
        return note(format!("Revision {original} ran the original and is still deployed."));
    }
    let (agent, old_name) = (work.agent, format!("Revision {original}"));
    let new_name = if side == Side::Draft { "your draft".into() } else { format!("revision {tested}") };
    let title = paragraph("title", format!("{old_name} against {new_name}"));
    let blocks = Load::new(agent.session, move |client| async move {
        let new = async {
            match side {
                Side::Draft => client.post(agents::draft_prompt(&agent.id(), tested)).await,
                Side::Deployed => client.get(agents::prompt(&agent.id(), tested)).await,
            }
        };
        // The failure is kept as data: a failed load repeats itself when back online, and a POST must not.
        let both = try_join(client.get(agents::prompt(&agent.id(), original)), new).await;
        Ok(both.map_err(|error| error.to_string()).and_then(|(old, new)| {
            old.error.clone().or(new.error.clone()).map_or_else(|| Ok(prompt::diff(&old, &new)), Err)
        }))
    });
    let listed = blocks.view("the prompts", 3, move |compared| match compared {
        Ok(compared) => compared.iter().map(|one| block(one, &old_name, &new_name)).collect::<Vec<_>>().into_any(),
        Err(cause) => failure(
            "Could not load the prompts",
            cause.clone(),
            Some(Callback::new(move |()| blocks.progress.reload())),
        ),
    });
    group("stack", vec![title, listed])
}

fn block(block: &BlockDiff, old_name: &str, new_name: &str) -> AnyView {
    let whole = |text: &Option<String>| text.as_deref().map_or_else(|| note("It came without text."), code_block);
    let length = |characters: &Option<u64>| characters.map_or(NO_VALUE.into(), count);
    let (label, tone, detail) = match &block.change {
        BlockChange::Same => ("Same", Tone::Neutral, None),
        BlockChange::Moved => ("Other order", Tone::Warn, None),
        BlockChange::Reworded { old, new } => {
            ("Changed", Tone::Accent, Some(diff::texts((old_name, old), (new_name, new), Layout::Inline)))
        }
        BlockChange::Added(text) => ("Added", Tone::Accent, Some(whole(text))),
        BlockChange::Removed(text) => ("Removed", Tone::Warn, Some(whole(text))),
        BlockChange::LengthOnly { old, new } => {
            let detail = note(format!(
                "It came without text, so it is compared by length only: {} characters before, {} now.",
                length(old),
                length(new)
            ));
            match old.zip(*new) {
                Some((old, new)) if old != new => ("Other length", Tone::Accent, Some(detail)),
                Some(_) => ("Same length", Tone::Neutral, Some(detail)),
                None => ("Not comparable", Tone::Neutral, Some(detail)),
            }
        }
    };
    group(
        "prompt-block",
        vec![group("inline", vec![span("", block.title.clone()), badge(label, tone)]), detail.into_any()],
    )
}
