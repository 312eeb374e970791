//! A tool's arguments or result as a small table.

use leptos::prelude::*;
use model::actions::facts::{Detail, Fact, Facts};

use crate::{disclosure::Disclosure, message_text::CodeBlock};

#[component]
pub fn FactTable(label: &'static str, facts: Facts) -> impl IntoView {
    let row = |Fact { name, lines }: Fact| {
        let span = name.is_empty().then_some("2");
        view! {
            <tr>
                {(!name.is_empty()).then(|| view! { <th scope="row">{breakable(&name)}</th> })}
                <td colspan=span>{fact_lines(lines)}</td>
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

/// The same without a table, for a place that is itself in one.
#[component]
pub fn ArgumentList(text: String) -> impl IntoView {
    let Facts { rows, is_whole } = Facts::of_arguments(&text);
    let row = |Fact { name, lines }: Fact| {
        view! {
            <dt>{breakable(&name)}</dt>
            <dd>{fact_lines(lines)}</dd>
        }
    };
    view! {
        <dl class="argument-list">{rows.into_iter().map(row).collect_view()}</dl>
        {(!is_whole)
            .then(|| {
                view! {
                    <Disclosure summary="All arguments">
                        <CodeBlock text=text.clone() />
                    </Disclosure>
                }
            })}
    }
}

fn fact_lines(lines: Vec<Vec<Detail>>) -> impl IntoView {
    let detail = |Detail { name, value, is_number }: Detail| {
        view! {
            <span class="detail">
                {(!name.is_empty()).then(|| view! { <span class="muted">{name} " "</span> })}
                <bdi class:amount=is_number>{value}</bdi>
            </span>
            " "
        }
    };
    lines.into_iter().map(|line| view! { <div>{line.into_iter().map(detail).collect_view()}</div> }).collect_view()
}

/// A long name such as `nonfree_baggages` wraps after an underscore, and not inside a word.
fn breakable(name: &str) -> impl IntoView + use<> {
    name.split_inclusive('_')
        .map(|word| {
            view! {
                {word.to_owned()}
                <wbr />
            }
        })
        .collect_view()
}
