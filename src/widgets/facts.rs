//! A tool's arguments or result as a small table.

use leptos::prelude::*;
use model::actions::facts::{Detail, Fact, Facts};

use crate::message_text::CodeBlock;

#[component]
pub fn FactTable(label: &'static str, facts: Facts) -> impl IntoView {
    let detail = |Detail { name, value, is_number }: Detail| {
        view! {
            <span class="detail">
                {(!name.is_empty()).then(|| view! { <span class="muted">{name} " "</span> })}
                <bdi class:amount=is_number>{value}</bdi>
            </span>
            " "
        }
    };
    let row = move |Fact { name, lines }: Fact| {
        let lines = lines.into_iter().map(|line| view! { <div>{line.into_iter().map(detail).collect_view()}</div> });
        let span = name.is_empty().then_some("2");
        view! {
            <tr>
                {(!name.is_empty()).then(|| view! { <th scope="row">{breakable(&name)}</th> })}
                <td colspan=span>{lines.collect_view()}</td>
            </tr>
        }
    };
    let rest = (!facts.is_whole).then_some(", in part");
    view! {
        <table class="facts">
            <caption>{label} {rest}</caption>
            <tbody>{facts.rows.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
}

/// For a write that the reader may approve, so nothing is left out. What no table can hold whole is shown as JSON.
#[component]
pub fn WholeArguments(text: String) -> impl IntoView {
    match Facts::of_arguments(&text) {
        facts if facts.is_whole && !facts.rows.is_empty() => view! { <FactTable label="Arguments" facts /> }.into_any(),
        _ => view! { <CodeBlock text /> }.into_any(),
    }
}

/// A long name such as `nonfree_baggages` wraps after an underscore, and not inside a word.
fn breakable(name: &str) -> impl IntoView + use<> {
    name.split_inclusive('_').map(|word| view! { {word.to_owned()} <wbr /> }).collect_view()
}
