//! No module imports from a layer above its own, the parts of `format` and `solver` form no circle,
//! and no two types that are used across modules have one name.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Every module of the crate, lowest first. Outside its tests, each may use only those before it.
const LAYERS: &[&str] =
    &["game", "format", "engine", "questions", "render", "api", "files", "cli", "bindings"];

/// The name in a parent module that a path goes through, and the file that has the path.
type Import = (String, String);

/// The tokens of some source, without the items that are compiled only for tests.
fn without_tests(source: TokenStream) -> Vec<TokenTree> {
    let (mut kept, mut tokens) = (Vec::new(), source.into_iter());
    while let Some(token) = tokens.next() {
        let text = || token.to_string().replace(' ', "");
        let is_attribute = matches!(kept.last(), Some(TokenTree::Punct(p)) if p.as_char() == '#');
        if is_attribute && (text() == "[cfg(test)]" || text().starts_with("[cfg(all(test,")) {
            tokens.find(|token| match token {
                TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
                _ => token.to_string() == ";",
            });
        } else {
            kept.push(token);
        }
    }
    kept
}

/// The tokens as text, with `{}` for every group.
fn words(tokens: &[TokenTree]) -> Vec<String> {
    let word = |token: &TokenTree| match token {
        TokenTree::Group(_) => "{}".to_owned(),
        _ => token.to_string(),
    };
    tokens.iter().map(word).collect()
}

/// The first name of a path, or of each path in braces.
fn first_names(token: &TokenTree) -> Vec<String> {
    let TokenTree::Group(group) = token else { return vec![token.to_string()] };
    let words = words(&Vec::from_iter(group.stream()));
    words.split(|word| word == ",").filter_map(|path| path.first().cloned()).collect()
}

/// A module that holds others: the crate's root, or one below it.
#[derive(Clone, Copy)]
struct Parent<'a> {
    src: &'a Path,
    path: &'a [&'a str],
}

impl Parent<'_> {
    fn directory(self) -> PathBuf {
        self.src.join(self.path.join("/"))
    }
}

/// Reads the module at this path from a parent, and the modules that it declares.
fn read_module(parent: Parent, module: &[String], imports: &mut BTreeSet<Import>) {
    let (src, name) = (parent.directory(), module.join("/"));
    let files = [format!("{name}.rs"), format!("{name}/mod.rs")];
    let file = files.iter().find(|file| src.join(file).exists()).expect(&name);
    let source = std::fs::read_to_string(src.join(file)).unwrap();
    read_tokens(parent, file, module, source.parse().unwrap(), imports);
}

fn read_tokens(
    parent: Parent,
    file: &str,
    module: &[String],
    source: TokenStream,
    imports: &mut BTreeSet<Import>,
) {
    let tokens = without_tests(source);
    let words = words(&tokens);
    let words = Vec::from_iter(words.iter().map(String::as_str));
    let from_root = ["crate"].iter().chain(parent.path).flat_map(|name| [*name, ":", ":"]);
    let to_parent = [from_root.collect(), ["super", ":", ":"].repeat(module.len())];
    for (index, token) in tokens.iter().enumerate() {
        let before = &words[..index];
        if to_parent.iter().any(|path| before.ends_with(path)) {
            imports.extend(first_names(token).into_iter().map(|name| (name, file.to_owned())));
        }
        let inner = match before {
            [.., "mod", name] => [module, &[name.to_string()]].concat(),
            _ => module.to_vec(),
        };
        match token {
            TokenTree::Group(group) => read_tokens(parent, file, &inner, group.stream(), imports),
            _ if inner != module => read_module(parent, &inner, imports),
            _ => {}
        }
    }
}

/// For each module of a parent, the modules that it uses, each with the place where it does.
fn dependencies(parent: Parent) -> BTreeMap<String, Vec<(String, String)>> {
    let file = parent.directory().join(if parent.path.is_empty() { "lib.rs" } else { "mod.rs" });
    let root = without_tests(std::fs::read_to_string(file).unwrap().parse().unwrap());
    let words = words(&root);
    let modules = words.windows(2).filter(|pair| pair[0] == "mod").map(|pair| &pair[1]);
    let modules = Vec::from_iter(modules);

    // A name that the parent exports stands for the module that it comes from.
    let mut origins = HashMap::new();
    for (index, _) in words.iter().enumerate().filter(|(_, word)| *word == "use") {
        let end = index + words[index..].iter().position(|word| word == ";").unwrap();
        let module = words[index + 1..end].iter().find(|word| modules.contains(word));
        for name in first_names(&root[end - 1]) {
            origins.extend(module.map(|module| (name, module)));
        }
    }
    let uses = |module: &&String| {
        let mut imports = BTreeSet::new();
        read_module(parent, &[module.to_string()], &mut imports);
        let origin = |(name, file): &Import| {
            (origins.get(name).copied().unwrap_or(name).clone(), format!("{file} uses {name}"))
        };
        (module.to_string(), imports.iter().map(origin).collect())
    };
    modules.iter().map(uses).collect()
}

/// Each import in a crate that goes against this order of its modules.
fn upward_imports(src: &Path, layers: &[&str]) -> Vec<String> {
    let modules = dependencies(Parent { src, path: &[] });
    assert!(modules.keys().eq(BTreeSet::from_iter(layers)), "{:?}", modules.keys());
    let mut faults = Vec::new();
    for (height, module) in layers.iter().enumerate() {
        for (origin, place) in &modules[*module] {
            if origin == "*" || layers[height + 1..].contains(&origin.as_str()) {
                faults.push(place.clone());
            }
        }
    }
    faults
}

/// The modules of a parent that are in a circle of imports, or that use one that is.
fn modules_in_circles(parent: Parent) -> Vec<String> {
    let mut left = dependencies(parent);
    while let Some((lowest, _)) = left.iter().find(|(module, uses)| {
        uses.iter().all(|(origin, _)| origin == *module || !left.contains_key(origin))
    }) {
        left.remove(&lowest.clone());
    }
    left.into_keys().collect()
}

#[test]
fn the_parts_of_format_and_solver_form_no_circle() {
    let src = &Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in [
        &["format"][..],
        &["format", "text"],
        &["format", "json"],
        &["format", "xml"],
        &["engine", "solver"],
        &["engine"],
        &["game"],
        &["questions"],
    ] {
        assert_eq!(modules_in_circles(Parent { src, path }), [""; 0], "in {path:?}");
    }
}

/// The names of the types in a directory that other modules can use.
fn visible_types(directory: &Path, names: &mut Vec<String>) {
    for path in std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            visible_types(&path, names);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let source = std::fs::read_to_string(path).unwrap();
            let words = words(&without_tests(source.parse().unwrap()));
            let words = Vec::from_iter(words.iter().filter(|word| *word != "{}"));
            let is_type = |word: &str| ["struct", "enum", "trait", "type"].contains(&word);
            let types = words.windows(3).filter(|it| it[0] == "pub" && is_type(it[1]));
            names.extend(types.map(|it| it[2].clone()));
        }
    }
}

#[test]
fn only_the_arguments_of_the_commands_share_a_name() {
    let mut names = Vec::new();
    visible_types(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &mut names);
    names.sort();
    let repeated = names.chunk_by(|a, b| a == b).filter(|same| same.len() > 1);
    assert_eq!(Vec::from_iter(repeated.map(|same| &same[0])), ["Args"]);
}

#[test]
fn no_module_imports_upwards() {
    let faults = upward_imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), LAYERS);
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn an_upward_import_is_found_however_it_is_written() {
    let src = tempfile::tempdir().unwrap();
    std::fs::create_dir(src.path().join("low")).unwrap();
    for (file, source) in [
        ("lib.rs", "mod high; mod low; pub use high::{A, B}; pub use low::C;"),
        ("high.rs", "use crate::{C, low::D};"),
        ("low/mod.rs", "mod a; mod b; mod c; mod d; mod fine; #[cfg(test)] mod tests;"),
        ("low/a.rs", "fn f() { crate::high::g() }"),
        ("low/b.rs", "use crate::{low::{D, E}, B};"),
        ("low/c.rs", "mod inner { use super::super::super::high::F; }"),
        ("low/d.rs", "use crate::*;"),
        ("low/fine.rs", "/// [`crate::A`]\nuse super::high; #[cfg(test)] mod t { use crate::A; }"),
        ("low/tests.rs", "use crate::high;"),
    ] {
        std::fs::write(src.path().join(file), source).unwrap();
    }
    assert_eq!(
        upward_imports(src.path(), &["low", "high"]),
        ["low/d.rs uses *", "low/b.rs uses B", "low/a.rs uses high", "low/c.rs uses high"]
    );
    assert_eq!(modules_in_circles(Parent { src: src.path(), path: &[] }), ["high", "low"]);
}
