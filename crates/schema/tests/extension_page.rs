//! Keeps the tables of `docs/extensions.md` equal to the crate's own. `UPDATE_DOCS=1` rewrites them.

use std::collections::BTreeMap;

use vkreel_schema::{Extension, hidden_reason};

const MARK: &str = "<!-- The rest is written by `UPDATE_DOCS=1 cargo test -p vkreel-schema`. -->\n";

fn listed<'a>(extensions: impl Iterator<Item = &'a Extension>) -> String {
    extensions
        .map(|extension| format!("`{}`", extension.name))
        .collect::<Vec<_>>()
        .join(", ")
}

fn tables() -> String {
    let mut hidden = BTreeMap::<_, Vec<_>>::new();
    for extension in Extension::all() {
        hidden.entry(hidden_reason(extension.name)).or_default().push(extension);
    }
    let shown = hidden.remove(&None).unwrap_or_default();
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
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/extensions.md");
    let page = std::fs::read_to_string(path)?;
    let current = format!("{}{MARK}{}", page.split(MARK).next().unwrap_or_default(), tables());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, current);
    }
    assert!(page == current, "run `UPDATE_DOCS=1 cargo test -p vkreel-schema`");
    Ok(())
}
