//! Who was hit, and the export.

use std::collections::HashMap;

use model::failures::customers::Affected;

use super::run;

#[test]
fn a_customer_counts_once_and_runs_with_none_are_named() {
    let runs: Vec<_> = (0..8).map(|at| run(at, 1, if at < 5 { &["ida", "ida"] } else { &[] })).collect();
    let affected = Affected::of(&runs);
    assert_eq!(affected.summary(), "1 customer, and 3 runs with no customer");
    assert_eq!((affected.customers[0].runs, affected.customers[0].last_at), (5, Some(4)));
}

#[test]
fn the_most_hit_come_first_and_then_the_latest() {
    let affected = Affected::of(&[run(9, 1, &["c"]), run(8, 1, &["b"]), run(2, 1, &["a"]), run(1, 1, &["a"])]);
    assert_eq!(affected.customers.iter().map(|hit| hit.customer.as_str()).collect::<Vec<_>>(), ["a", "c", "b"]);
}

fn csv(id: &str, name: Option<&str>) -> String {
    let names = HashMap::from_iter(name.map(|name| (id.into(), name.to_owned())));
    Affected::of(&[run(0, 1, &[id])]).csv(&names, &|_| "link".into(), None)
}

#[test]
fn the_export_has_counts_even_without_names() {
    assert_eq!(csv("p1", None), "customer_id,name,runs,last_hit,conversations\np1,,1,1970-01-01T00:00:00Z,link\n");
}

#[test]
fn text_stays_text_in_a_spreadsheet() {
    for (name, cell) in [
        ("=1+1", "'=1+1"),
        ("+31 20 555", "'+31 20 555"),
        ("-x", "'-x"),
        (" @ida", "' @ida"),
        ("Moss, \"Ida\"\n=2", "\"Moss, \"\"Ida\"\"\n=2\""),
        ("a;=2", "\"a;=2\""),
    ] {
        assert!(csv("p1", Some(name)).contains(&format!("\np1,{cell},1,")), "{name}");
    }
    assert!(csv("9007199254740993", None).contains("\n'9007199254740993,"));
    assert!(csv("p1", Some("Zoë")).starts_with("\u{feff}customer_id"));
}

#[test]
fn a_name_that_looks_like_a_number_or_a_date_stays_text() {
    for name in ["447700900123", "42", "12/3", "1e5"] {
        assert!(csv("p1", Some(name)).contains(&format!("\np1,'{name},")), "{name}");
    }
    assert!(csv("1234", Some("Room 12")).contains("\n1234,Room 12,"));
}

#[test]
fn the_file_of_a_cut_list_says_so_in_a_column_of_its_own() {
    let csv = Affected::of(&[run(0, 1, &["p1"])]).csv(&HashMap::new(), &|_| "link".into(), Some("Cut, sadly"));
    assert!(csv.contains("conversations,note\n") && csv.ends_with(",link,\"Cut, sadly\"\n"), "{csv}");
}
