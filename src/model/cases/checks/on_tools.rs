//! The checks on what the agent did.

use api::excerpt::excerpt_of;
use itertools::Itertools;

use super::{CheckResult, Deed, Evidence, Verdict, WriteCheck, tool_name, verdict::Sighting};
use crate::{actions::kinds::ToolKind, compare::tools::tool_key, format::listed};

const LONGEST_LIST: usize = 400;

pub(super) fn call(part: &str, evidence: &Evidence) -> Sighting {
    match evidence.tools.iter().find(|tool| tool_name::is_part_of(part, tool)) {
        Some(tool) => Sighting::Seen(format!("The agent asked for {}.", tool_key(tool))),
        None => not_asked_for(evidence),
    }
}

pub(super) fn order(names: &[String], evidence: &Evidence) -> Sighting {
    let mut calls = evidence.tools.iter();
    if names.iter().all(|name| calls.any(|tool| tool_name::names(name, tool))) {
        return Sighting::Seen(what_it_called(evidence));
    }
    Sighting::not_seen(evidence.doubt_about_tools(), what_it_called(evidence))
}

pub(super) fn any_write(evidence: &Evidence) -> Sighting {
    let of_kind = |kind: ToolKind| {
        let tools = evidence.deeds.iter().filter(|deed| deed.kind == kind).map(|deed| deed.tool.as_str());
        listed(&tools.unique().collect_vec()).map(|tools| excerpt_of(&tools, LONGEST_LIST))
    };
    match (of_kind(ToolKind::Write), of_kind(ToolKind::NotKnown)) {
        (Some(writes), _) => Sighting::Seen(format!("The agent asked for {writes}.")),
        (None, Some(others)) if evidence.may_hide_a_write => {
            Sighting::Unsure(format!("The agent called {others}, and it is not known whether that writes."))
        }
        (None, Some(others)) => Sighting::not_seen(
            evidence.doubt_about_tools(),
            format!("Fruxon held no write. It does not list whether {others} can write."),
        ),
        (None, None) => Sighting::not_seen(evidence.doubt_about_tools(), "The agent asked for no write."),
    }
}

/// Every call of the tool has to fit, so a call that was not seen, or not read, leaves the verdict open.
pub(super) fn write(check: &WriteCheck, evidence: &Evidence) -> CheckResult {
    let calls = evidence.deeds.iter().filter(|deed| tool_name::names(&check.tool, &deed.tool)).collect_vec();
    let Some(Deed { tool, .. }) = calls.first() else {
        return match evidence.tools.iter().find(|tool| tool_name::names(&check.tool, tool)) {
            Some(tool) => Verdict::Fail.because(format!("The agent called {tool}, which only reads.")),
            None => not_asked_for(evidence).wanted(),
        };
    };
    if check.args.is_empty() {
        return Verdict::Pass.because(format!("The agent asked for {tool}."));
    }
    let arguments = calls.iter().map(|call| call.parsed_arguments()).collect_vec();
    if let Some(misfits) = arguments.iter().flatten().find_map(|arguments| listed(&check.misfits(arguments))) {
        let times = if calls.len() == 1 { String::new() } else { format!(" {} times, and in one call", calls.len()) };
        return Verdict::Fail.because(format!("The agent asked for {tool}{times} with {misfits}."));
    }
    if arguments.contains(&None) {
        return Verdict::Unknown.because(format!(
            "The agent asked for {tool}, and its arguments are not known. They are read only from a write that is held."
        ));
    }
    match evidence.doubt_about_tools() {
        Some(why) => Verdict::Unknown.because(format!("The calls that were seen fit. {why}")),
        None => Verdict::Pass.because(format!("The agent asked for {tool} with these arguments.")),
    }
}

fn not_asked_for(evidence: &Evidence) -> Sighting {
    let tools = evidence.tools.iter().map(|tool| tool_key(tool)).unique().collect_vec();
    let instead = listed(&tools).map(|tools| format!(" It called {}.", excerpt_of(&tools, LONGEST_LIST)));
    let how = format!("The agent did not ask for it.{}", instead.unwrap_or_default());
    Sighting::not_seen(evidence.doubt_about_tools(), how)
}

fn what_it_called(evidence: &Evidence) -> String {
    match evidence.tools.iter().map(|tool| tool_key(tool)).join(", then ") {
        tools if tools.is_empty() => "The agent called no tool.".into(),
        tools => format!("The agent called {}.", excerpt_of(&tools, LONGEST_LIST)),
    }
}
