//! Finds source files that import each other in a circle.
//!
//! A name counts as imported from the file that defines it, through any re-exports. `mod x;` is no import, and nor is a
//! re-export of a name that the file does not use itself. Tests and generated files are left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Ident, Item, UseTree, Visibility};

/// The segments of a path. That of a module starts below `crate`.
type Segments = Vec<String>;

#[derive(Default)]
struct SourceFile {
    /// The name that each `use` binds, which is `*` for a glob, its path, and whether it is a re-export.
    uses: Vec<(String, Segments, bool)>,
    /// Every path and lone identifier in the rest of the file.
    paths: BTreeSet<Segments>,
    /// The identifiers that are given to a macro, which may use them as modules.
    macro_arguments: BTreeSet<Segments>,
    defined_names: BTreeSet<String>,
}

fn defined_name(item: &Item) -> Option<&Ident> {
    Some(match item {
        Item::Const(it) => &it.ident,
        Item::Enum(it) => &it.ident,
        Item::Fn(it) => &it.sig.ident,
        Item::Static(it) => &it.ident,
        Item::Struct(it) => &it.ident,
        Item::Trait(it) => &it.ident,
        Item::Type(it) => &it.ident,
        _ => return None,
    })
}

impl SourceFile {
    fn parse(text: &str) -> Result<Self> {
        let mut file = Self::default();
        for item in syn::parse_file(text)?.items {
            file.defined_names.extend(defined_name(&item).map(Ident::to_string));
            match item {
                Item::Use(item) => file.add_use(Vec::new(), item.tree, !matches!(item.vis, Visibility::Inherited)),
                Item::Mod(item) if item.content.is_none() || item.ident == "tests" => {}
                Item::Macro(item) if item.ident.is_none() => {
                    let mut given = Self::default();
                    given.add_paths(item.mac.tokens.clone());
                    file.macro_arguments
                        .extend(given.paths.into_iter().filter(|path| path.len() == 1));
                    file.add_paths(item.into_token_stream());
                }
                item => file.add_paths(item.into_token_stream()),
            }
        }
        Ok(file)
    }

    fn add_use(&mut self, prefix: Segments, tree: UseTree, is_public: bool) {
        let path_to = |last: &Ident| [prefix.clone(), vec![last.to_string()]].concat();
        let (name, path) = match tree {
            UseTree::Path(tree) => return self.add_use(path_to(&tree.ident), *tree.tree, is_public),
            UseTree::Group(group) => {
                for tree in group.items {
                    self.add_use(prefix.clone(), tree, is_public);
                }
                return;
            }
            UseTree::Name(tree) if tree.ident == "self" => (prefix.last().cloned().unwrap_or_default(), prefix),
            UseTree::Name(tree) => (tree.ident.to_string(), path_to(&tree.ident)),
            UseTree::Rename(tree) => (tree.rename.to_string(), path_to(&tree.ident)),
            UseTree::Glob(_) => ("*".to_owned(), prefix),
        };
        self.uses.push((name, path, is_public));
    }

    /// Reads tokens, so as to see inside macros too.
    fn add_paths(&mut self, tokens: TokenStream) {
        let mut path = Vec::new();
        let mut colons = 0;
        for token in tokens {
            match token {
                TokenTree::Punct(mark) if mark.as_char() == ':' => colons += 1,
                // This is `pub(in path)`.
                TokenTree::Ident(word) if word == "in" && path.is_empty() => return,
                TokenTree::Ident(word) => {
                    if std::mem::take(&mut colons) != 2 {
                        self.paths.insert(std::mem::take(&mut path));
                    }
                    path.push(word.to_string());
                }
                TokenTree::Group(group) => self.add_paths(group.stream()),
                _ => colons = 0,
            }
        }
        self.paths.insert(path);
    }
}

#[derive(Default)]
struct Crate(BTreeMap<Segments, SourceFile>);

impl Crate {
    fn add_folder(&mut self, folder: &Path, parent: &[String]) -> Result<()> {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let module = match &*name {
                "generated" | "tests" => continue,
                "lib" | "main" | "mod" => parent.to_vec(),
                _ => [parent, &[name]].concat(),
            };
            if path.is_dir() {
                self.add_folder(&path, &module)?;
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                self.0.insert(module, SourceFile::parse(&fs::read_to_string(&path)?)?);
            }
        }
        Ok(())
    }

    /// The module to which a path leads from `module`, through at most `hops` re-exports.
    fn resolve(&self, module: &[String], path: &[String], hops: u32) -> Option<Segments> {
        let Some((name, rest)) = path.split_first() else {
            return Some(module.to_vec());
        };
        let child = [module, &path[..1]].concat();
        let uses = &self.0.get(module)?.uses;
        let follow = |start: &[String], rest| self.resolve(module, &[start, rest].concat(), hops.checked_sub(1)?);
        let defines_name = |found: &Segments| self.0.get(found).is_some_and(|it| it.defined_names.contains(name));
        match (&**name, uses.iter().find(|(bound, ..)| bound == name)) {
            ("generated", _) => None,
            ("crate", _) => self.resolve(&[], rest, hops),
            ("self", _) => self.resolve(module, rest, hops),
            ("super", _) => self.resolve(module.split_last()?.1, rest, hops),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest, hops),
            (_, Some((_, start, _))) => follow(start, rest),
            _ => {
                let globs = uses.iter().filter(|(bound, _, is_public)| bound == "*" && *is_public);
                let mut sources = globs.filter_map(|(_, start, _)| follow(start, path));
                sources.find(defines_name).or(Some(module.to_vec()))
            }
        }
    }

    /// Each import that lies on a circle.
    fn circular_imports(&self) -> Vec<String> {
        let mut imports = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (module, file) in &self.0 {
            let mentions = |name| file.paths.iter().any(|path| path.first() == Some(name));
            let used = file
                .uses
                .iter()
                .filter(|(name, _, is_public)| !is_public || mentions(name));
            let written = file.paths.iter().filter(|it| it.len() > 1);
            for path in used.map(|it| &it.1).chain(written).chain(&file.macro_arguments) {
                let source = self.resolve(module, path, 4).filter(|source| source != module);
                imports.entry(module).or_default().extend(source.zip(Some(path)));
            }
        }
        let mut circular = Vec::new();
        for (&module, sources) in &imports {
            for (source, path) in sources {
                let mut reached = BTreeSet::from([source]);
                let mut unvisited = vec![source];
                while let Some(next) = unvisited.pop() {
                    let further = imports.get(next).into_iter().flat_map(BTreeMap::keys);
                    unvisited.extend(further.filter(|it| reached.insert(it)));
                }
                if reached.contains(module) {
                    circular.push(format!("/{} imports {}", module.join("/"), path.join("::")));
                }
            }
        }
        circular
    }
}

pub fn run(workspace: &Path) -> Result<()> {
    let mut report = String::new();
    for entry in fs::read_dir(workspace.join("crates"))? {
        let entry = entry?;
        let mut files = Crate::default();
        files.add_folder(&entry.path().join("src"), &[])?;
        for import in files.circular_imports() {
            report += &format!("\n  {}{import}", entry.file_name().display());
        }
    }
    ensure!(report.is_empty(), "these imports lie on circles:{report}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn circular_imports(second: &str) -> Vec<String> {
        let files = [
            (vec![], "mod a; mod b; pub use a::A; pub use b::*;"),
            (vec!["a".to_owned()], "use crate::B; pub struct A(B);"),
            (vec!["b".to_owned()], second),
        ];
        let parsed = files.map(|(module, text)| (module, SourceFile::parse(text).unwrap()));
        Crate(parsed.into()).circular_imports()
    }

    #[test]
    fn a_circle_is_found_through_re_exports_and_macros() {
        assert_eq!(
            circular_imports("pub struct B; fn f() { vec![super::A::new()]; }"),
            ["/a imports crate::B", "/b imports super::A::new"]
        );
        assert_eq!(
            circular_imports("pub use crate::A; pub(in crate::a) struct B;"),
            [""; 0]
        );
    }

    #[test]
    fn a_module_that_is_given_to_a_macro_is_imported() {
        let files = [
            (vec![], "mod a; pub struct Top; run_all!(a);"),
            (vec!["a".to_owned()], "use crate::Top;"),
        ];
        let parsed = files.map(|(module, text)| (module, SourceFile::parse(text).unwrap()));
        assert_eq!(
            Crate(parsed.into()).circular_imports(),
            ["/ imports a", "/a imports crate::Top"]
        );
    }
}
