//! Nothing that is parsed here panics. Input is glued from each parser's own fragments, since noise alone gets no
//! further than the first check.

use api::frames::FrameDecoder;
use model::{
    calendar::MINUTE,
    compare::report::{self, Surroundings},
    config::Config,
    fork::{Click, Command, Event, ForkId, Machine, STORAGE_KEY},
    reliability::view,
    route::{Page, Route, link},
    runs::list::RunsView,
    stored,
    transcript::{
        framing::unframe,
        markdown::{self, DEEPEST_NESTING, Node},
    },
};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};
use serde_json::{Value, json};

use crate::{fork::storage::VERSION_1 as FORK, rig::store::MemoryStore, seeded};

const NOW: i64 = 1_780_000_000_000;

/// `fragments` are parted by `¦`.
fn glued(fragments: &'static str) -> impl Strategy<Value = String> {
    let fragment = select(fragments.split('¦').collect::<Vec<_>>()).prop_map(str::to_owned);
    vec(prop_oneof![8 => fragment, 1 => any::<char>().prop_map(String::from)], 0..14).prop_map(|parts| parts.concat())
}

fn depth(nodes: &[Node]) -> usize {
    let of = |node: &Node| if let Node::Element(_, children) = node { 1 + depth(children) } else { 0 };
    nodes.iter().map(of).max().unwrap_or(0)
}

/// The JSON pointer of every value inside `value`.
fn pointers(value: &Value, path: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, child)| (format!("{path}/{key}"), child)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, child)| (format!("{path}/{index}"), child)).collect()
        }
        _ => Vec::new(),
    };
    children.into_iter().flat_map(|(path, child)| pointers(child, &path).into_iter().chain([path])).collect()
}

fn load(text: &str) -> Result<Option<Machine>, stored::Unreadable> {
    Machine::load(&MemoryStore::with(STORAGE_KEY, text), &"demo".into(), NOW)
}

/// A value of the same type, so that most damaged forks still open and reach the machine.
fn damaged(value: &Value, pick: Index) -> Value {
    let choices = match value {
        Value::Number(_) => json!([0, 1, 255, u32::MAX, i64::MAX, i64::MIN]),
        Value::Bool(flag) => json!([!flag]),
        Value::String(_) => json!(["", "..", "Open", "Queued", "Posting", "Suspended", "Unknown", "Approve", "Wanted"]),
        Value::Array(items) => json!([[], items.iter().rev().chain(items).collect::<Vec<_>>()]),
        Value::Null | Value::Object(_) => json!([null, null, i64::MAX, i64::MIN]),
    };
    pick.get(choices.as_array().unwrap()).clone()
}

proptest! {
    #![proptest_config(seeded::cases(400))]

    #[test]
    fn any_route_is_not_found_or_has_a_link_that_leads_back(hash in glued("#¦/w/agents/¦/¦a¦/runs/¦/topics/¦..¦%¦%2F¦%ff¦?¦&¦=¦ ")) {
        let route = Route::parse(&hash);
        if let (Some(workspace), false) = (&route.workspace, route.page == Page::NotFound) {
            prop_assert_eq!(&Route::parse(&link(workspace, &route.page, &route.query)), &route);
        }
    }

    #[test]
    fn any_query_is_refused_or_gives_a_window_that_runs_forward(
        pairs in vec((select(vec!["from", "to", "range", "interval"]), glued("2026-05-02¦9999-12-31¦-¦T¦23:59¦:60¦.9¦+¦Z¦W53¦0¦9¦9223372036854775807¦d¦w¦hour")), 0..3),
        length in 1..24_usize,
    ) {
        let text: String = pairs.iter().map(|(key, value)| format!("{key}={}&", value.chars().take(length).collect::<String>())).collect();
        let query = crate::samples::query(&text);
        let mut windows = Vec::new();
        if let Ok(asked) = view::series_query(&query, NOW) {
            windows = vec![view::stepped(asked, 1, NOW), view::zoomed_out(asked, NOW), view::previous_period(asked, NOW).window];
        }
        prop_assert!(windows.iter().all(|window| window.from < window.to));
        let filter = RunsView::parse(&query, NOW).ok().and_then(|view| view.filter.from.zip(view.filter.to));
        prop_assert!(filter.is_none_or(|(from, to)| from < to));
    }

    #[test]
    fn unframing_never_empties_a_text(text in glued("Ida¦ at 2026-05-02 09:30:\n¦ at 9999-99-99 99:99 UTC:\n¦ at ¦:¦\n¦\r¦— mentions: ¦ ")) {
        prop_assert_eq!(unframe(&text).words.is_empty(), text.is_empty());
    }

    #[test]
    fn any_bytes_give_the_same_frames_however_they_are_split(
        text in glued("data: ¦data: {\"kind\":\"TOOL_CALL\",\"text\":\"{}\"}¦{\"kind\":¦\"REPLY\"¦}¦\n¦\n\n¦\r¦:¦retry: 9¦\u{feff}"),
        noise in vec(any::<u8>(), 0..6),
        size in 1..9_usize,
    ) {
        let bytes = [text.as_bytes(), &noise].concat();
        let frames = |size: usize| {
            let mut decoder = FrameDecoder::default();
            let frames: Vec<_> = bytes.chunks(size).flat_map(|chunk| decoder.push(chunk)).collect();
            [frames, decoder.finish()].concat()
        };
        prop_assert_eq!(frames(size), frames(usize::MAX));
    }

    #[test]
    fn any_config_is_refused_by_name_or_has_a_usable_api_base(value in glued("https://¦http:¦/¦a.example¦:443¦@¦\\¦ ¦\"¦,¦}")) {
        for text in [json!({ "apiBase": value }).to_string(), json!({ "embedOrigins": [value] }).to_string(), value] {
            match Config::parse(&text) {
                Ok(config) => prop_assert!(!config.api_base.ends_with('/') && !config.api_base.starts_with("//")),
                Err(message) => prop_assert!(message.contains("config.json")),
            }
        }
    }

    #[test]
    fn any_markdown_is_refused_or_shallow(text in glued(">>>>>>>>¦- ¦1. ¦*¦~~¦`¦```¦[¦](¦)¦![¦<a>¦|a|\n|-|\n¦|¦\n¦\r¦\t¦    ¦#¦&#0;¦[a]: b¦\\")) {
        // A table's head gains a row, and a leaf such as `br` adds a level.
        prop_assert!(markdown::parse(&text).is_none_or(|nodes| depth(&nodes) <= DEEPEST_NESTING + 2));
    }

    /// Text that is only glued together never opens, so this damages a fork that does.
    #[test]
    fn a_stored_fork_that_is_cut_short_or_of_a_later_version_does_not_open(end in any::<Index>(), version in 100..u64::MAX) {
        let cut = &FORK[..FORK.floor_char_boundary(end.index(FORK.trim_end().len()))];
        prop_assert_eq!(load(cut).err(), Some(stored::Unreadable::Damaged));
        let mut later: Value = serde_json::from_str(FORK).unwrap();
        later["version"] = version.into();
        prop_assert_eq!(load(&later.to_string()).err(), Some(stored::Unreadable::LaterVersion));
    }
}

proptest! {
    #![proptest_config(seeded::cases(200))]

    #[test]
    fn a_damaged_stored_fork_starts_and_approves_nothing(damage in vec(any::<(Index, Index)>(), 1..3)) {
        let mut value: Value = serde_json::from_str(FORK).unwrap();
        let places = pointers(&value, "");
        for (place, pick) in damage {
            if let Some(old) = value.pointer_mut(place.get::<String>(&places)) {
                *old = damaged(old, pick);
            }
        }
        let Ok(Some(mut machine)) = load(&value.to_string()) else { return Ok(()) };
        let events = [Event::Tick, Event::Tick, Event::Click(Click::Stop(ForkId(0))), Event::Click(Click::DiscardAll), Event::Tick];
        for (minutes, event) in (0..).zip(events) {
            for fork in machine.forks() {
                report::markdown(fork, machine.attempts_of(fork.id), &Surroundings::default());
            }
            for command in machine.update(event, NOW + minutes * 3 * MINUTE) {
                let starts = matches!(command, Command::Fork { .. } | Command::PostTurn { .. } | Command::Respond { approve: true, .. });
                prop_assert!(!starts, "{command:?}");
            }
        }
    }
}
