//! Keeps the tables of `docs/extensions.md` equal to the crate's own. `UPDATE_DOCS=1` rewrites them.

use std::collections::BTreeMap;

use vkreel_schema::{Extension, hidden_reason};

const MARK: &str = "<!-- The rest is written by `UPDATE_DOCS=1 cargo test -p vkreel-schema`. -->\n";

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/extensions.md");
const OTHER_PLATFORM: &str = "it is for another platform than Linux";

/// Why an extension is hidden, with one reason for all platforms.
fn short_reason(extension: &Extension) -> Option<String> {
    let reason = hidden_reason(extension.name)?;
    let names_platform = extension.platform.is_some() && reason.ends_with(" platform");
    Some(if names_platform {
        OTHER_PLATFORM.to_owned()
    } else {
        reason
    })
}

fn listed<'a>(extensions: impl Iterator<Item = &'a Extension>) -> String {
    extensions
        .map(|extension| format!("`{}`", extension.name))
        .collect::<Vec<_>>()
        .join(", ")
}

fn tables() -> String {
    let mut hidden = BTreeMap::<_, Vec<_>>::new();
    for extension in Extension::all() {
        hidden.entry(short_reason(extension)).or_default().push(extension);
    }
    let shown = hidden.remove(&None).unwrap_or_default();
    let mut hidden = Vec::from_iter(hidden);
    // What an engine on Linux may miss on any vendor's GPU comes first.
    let is_portable = |one: &&Extension| one.name.starts_with("VK_KHR_") || one.name.starts_with("VK_EXT_");
    hidden.sort_by_key(|(reason, all)| (reason.as_deref() == Some(OTHER_PLATFORM), !all.iter().any(is_portable)));
    let [inspected, captured] =
        [true, false].map(|wanted| listed(shown.iter().copied().filter(|one| one.is_inspected() == wanted)));
    let row = |(reason, extensions): (Option<String>, Vec<_>)| {
        format!(
            "| {} | {} |\n",
            reason.unwrap_or_default(),
            listed(extensions.into_iter())
        )
    };
    let rows: String = hidden.into_iter().map(row).collect();
    format!(
        "\n## Hidden\n\n| Because | Extensions |\n|---|---|\n{rows}\n## Inspected\n\n{inspected}\n\n## Captured\n\n{captured}\n"
    )
}

#[test]
fn the_page_is_current() -> std::io::Result<()> {
    let page = std::fs::read_to_string(PAGE)?;
    let current = format!("{}{MARK}{}", page.split(MARK).next().unwrap_or_default(), tables());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(PAGE, current);
    }
    assert!(page == current, "run `UPDATE_DOCS=1 cargo test -p vkreel-schema`");
    Ok(())
}

#[test]
fn the_examples_of_each_level_are_at_that_level() -> std::io::Result<()> {
    let page = std::fs::read_to_string(PAGE)?;
    let is_in_row = |level: &str, name: &str| {
        let mut rows = page.lines().filter(|line| line.starts_with(&format!("| [{level}]")));
        rows.any(|row| row.contains(&format!("`{name}`")))
    };
    for extension in Extension::all() {
        let own_level = match hidden_reason(extension.name) {
            Some(_) => "hidden",
            None if extension.is_inspected() => "inspected",
            None => "captured",
        };
        for level in ["inspected", "captured", "hidden"] {
            let name = extension.name;
            assert!(level == own_level || !is_in_row(level, name), "{name} is {own_level}");
        }
    }
    Ok(())
}
