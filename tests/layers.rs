//! The design of docs/internals/architecture.md: each part uses only those before it, no part knows what it
//! may not, the modules of no folder import each other in a circle, and shared types differ in name.
//!
//! Tests are exempt. So is a `mod.rs` from circles, since a folder's files may share its types.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::LazyLock;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Every module of the crate's root, lowest first.
const PARTS: &str = "game format engine questions generate render api files cli bindings";

/// What a file may not name, and the starts of the names of the files that may.
const SECRETS: &[(&str, &str)] = &[
    ("clap clap_complete clap_mangen console crossterm indicatif", "cli/"),
    ("print println eprint eprintln dbg std::io::stderr", "cli/"),
    // `Reader::open` and `Format::from_path` are in the library without any feature.
    // A tuning build reads the weights that its environment names.
    ("std::fs std::path", "cli/ files/ bindings/ format/open.rs engine/policy/weights.rs"),
    ("std::time::Instant std::time::SystemTime", "cli/ files/ engine/clock.rs bindings/python.rs"),
    // The bindings reach the engine only through what the library exports.
    (
        "crate::engine crate::questions",
        "lib.rs engine/ questions/ generate/ render/ api/ files/ cli/",
    ),
];

static OURS: LazyLock<Crate> =
    LazyLock::new(|| Crate::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")));

/// A file of the crate. Paths in the crate start with `crate::`, however they were written.
#[derive(Default)]
struct Source {
    file: String,
    module: String,
    paths: BTreeSet<String>,
    /// The paths, and all that they lead to through the `use` of other modules.
    reached: BTreeSet<String>,
    /// The string literals, without the documentation.
    strings: Vec<String>,
    /// The types that other modules can use.
    types: Vec<String>,
}

#[derive(Default)]
struct Crate {
    sources: Vec<Source>,
    /// The path that each `use` stands for, by the path that it creates.
    aliases: HashMap<String, String>,
}

/// The tokens of some source, without documentation and the items that only tests compile.
fn without_tests(source: TokenStream) -> Vec<TokenTree> {
    let (mut kept, mut tokens) = (Vec::new(), source.into_iter());
    while let Some(token) = tokens.next() {
        let is_attribute =
            matches!(kept.last(), Some(TokenTree::Punct(p)) if "#!".contains(p.as_char()));
        let text = if is_attribute { token.to_string().replace(' ', "") } else { String::new() };
        if text == "[cfg(test)]" || text.starts_with("[cfg(all(test,") {
            tokens.find(|token| match token {
                TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
                _ => token.to_string() == ";",
            });
        } else if !text.starts_with("[doc=") {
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

/// Each path of a `use`, after a prefix, and the name that it is given.
fn use_tree(prefix: &str, tokens: &[TokenTree]) -> Vec<(String, String)> {
    let branch = |tokens: &[TokenTree]| match (tokens, &words(tokens)[..]) {
        ([.., TokenTree::Group(group)], [stem @ .., _]) => {
            use_tree(&(prefix.to_owned() + &stem.concat()), &Vec::from_iter(group.stream()))
        }
        (_, [path @ .., word, name]) if word == "as" => {
            vec![(prefix.to_owned() + &path.concat(), name.clone())]
        }
        (_, path @ [.., name]) => vec![(prefix.to_owned() + &path.concat(), name.clone())],
        _ => Vec::new(),
    };
    tokens.split(|token| token.to_string() == ",").flat_map(branch).collect()
}

/// A path as seen from the crate's root, if it is written in this module, which has these children.
fn absolute(path: &str, module: &str, children: &[&String]) -> String {
    match path.split_once("::") {
        Some(("super", rest)) => match (module.rsplit_once("::").unwrap().0, rest) {
            (parent, _) if rest.starts_with("super::") => absolute(rest, parent, &[]),
            (parent, _) => format!("{parent}::{rest}"),
        },
        Some(("self", rest)) => format!("{module}::{rest}"),
        Some((first, _)) if children.iter().any(|it| *it == first) => format!("{module}::{path}"),
        _ => path.to_owned(),
    }
}

/// Whether a path is another, or lies within it.
fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

impl Crate {
    fn read(src: &Path) -> Self {
        let mut read = Self::default();
        read.read_module(src, "crate");
        for at in 0..read.sources.len() {
            read.sources[at].reached = read.reached(&read.sources[at]);
        }
        read
    }

    fn read_module(&mut self, src: &Path, module: &str) {
        let name = module.strip_prefix("crate::").unwrap_or("lib").replace("::", "/");
        let files = [format!("{name}.rs"), format!("{name}/mod.rs")];
        let file = files.into_iter().find(|file| src.join(file).exists()).expect(module);
        let tokens = std::fs::read_to_string(src.join(&file)).unwrap().parse().unwrap();
        let mut source = Source { file, module: module.to_owned(), ..Source::default() };
        self.read_tokens(src, module, tokens, &mut source);
        self.sources.push(source);
    }

    fn read_tokens(&mut self, src: &Path, module: &str, tokens: TokenStream, into: &mut Source) {
        let tokens = without_tests(tokens);
        let words = words(&tokens);
        let children = words.windows(2).filter(|pair| pair[0] == "mod").map(|pair| &pair[1]);
        let (children, mut at) = (Vec::from_iter(children), 0);
        while at < tokens.len() {
            let before = Vec::from_iter(words[at.saturating_sub(3)..at].iter().map(String::as_str));
            let mut end = at + 1;
            match (&before[..], &tokens[at]) {
                ([.., "mod", name], TokenTree::Group(body)) => {
                    self.read_tokens(src, &format!("{module}::{name}"), body.stream(), into);
                }
                ([.., "mod", name], _) => self.read_module(src, &format!("{module}::{name}")),
                (_, TokenTree::Group(group)) => self.read_tokens(src, module, group.stream(), into),
                (_, TokenTree::Literal(_)) => into.strings.push(words[at].clone()),
                ([.., "use"], TokenTree::Ident(_)) => {
                    end = at + words[at..].iter().position(|word| word == ";").unwrap();
                    for (path, name) in use_tree("", &tokens[at..end]) {
                        let path = absolute(path.trim_end_matches("::self"), module, &children);
                        self.aliases.insert(format!("{module}::{name}"), path.clone());
                        into.paths.insert(path);
                    }
                }
                ([.., "pub", kind] | ["pub", "{}", kind], TokenTree::Ident(name))
                    if ["struct", "enum", "trait", "type"].contains(kind) =>
                {
                    into.types.push(name.to_string());
                }
                (_, TokenTree::Ident(_)) => {
                    while words.get(end..end + 2).is_some_and(|it| it.concat() == "::") {
                        end += 3;
                    }
                    // A lone name counts only as that of a macro.
                    if end > at + 1 || words.get(end).is_some_and(|word| word == "!") {
                        into.paths.insert(absolute(&words[at..end].concat(), module, &children));
                        end -= usize::from(words[end - 1] == "{}");
                    }
                }
                _ => {}
            }
            at = end;
        }
    }

    fn reached(&self, source: &Source) -> BTreeSet<String> {
        let follow = |path: &String| {
            let ends = path.match_indices("::").map(|(at, _)| at).chain([path.len()]);
            let mut aliases = ends.filter_map(|end| Some((self.aliases.get(&path[..end])?, end)));
            // A function may be exported under the name of its module.
            let (target, end) = aliases.find(|&(target, end)| !is_within(target, &path[..end]))?;
            Some(format!("{target}{}", &path[end..]))
        };
        let steps = |path: &String| std::iter::successors(Some(path.clone()), follow).take(10);
        source.paths.iter().flat_map(steps).collect()
    }

    /// For each module of a folder, the others that it uses, and one place where it does.
    fn uses(&self, folder: &str) -> BTreeMap<String, BTreeMap<String, String>> {
        let child = |path: &str| {
            Some(path.strip_prefix(folder)?.strip_prefix("::")?.split("::").next()?.to_owned())
        };
        let mut uses = BTreeMap::<_, BTreeMap<_, _>>::new();
        for source in &self.sources {
            let Some(user) = child(&source.module) else { continue };
            let used = uses.entry(user.clone()).or_default();
            for path in &source.reached {
                let other = child(path).filter(|other| *other != user);
                used.extend(other.map(|other| (other, format!("{} uses {path}", source.file))));
            }
        }
        uses
    }

    /// Each import that goes against this order of the root's modules.
    fn upward_imports(&self, order: &str) -> Vec<String> {
        let height = |part: &str| order.split(' ').chain(["*"]).position(|it| it == part);
        let mut faults = Vec::new();
        for (part, used) in self.uses("crate") {
            assert!(height(&part).is_some(), "{part} has no place among the parts");
            let upward = used.into_iter().filter(|(other, _)| height(other) > height(&part));
            faults.extend(upward.map(|(_, place)| place));
        }
        faults
    }

    /// Each import, in any folder, from which other imports lead back.
    fn imports_in_circles(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for folder in &self.sources {
            let uses = self.uses(&folder.module);
            let leads = |from: &String, to: &String| {
                let (mut seen, mut open) = (BTreeSet::new(), vec![from]);
                while let Some(module) = open.pop() {
                    let next = uses.get(module).into_iter().flat_map(BTreeMap::keys);
                    open.extend(next.filter(|next| seen.insert(*next)));
                }
                seen.contains(to)
            };
            for (module, used) in &uses {
                let back = used.iter().filter(|(other, _)| leads(other, module));
                faults.extend(back.map(|(_, place)| place.clone()));
            }
        }
        faults
    }

    /// Each place where a file names what it may not know.
    fn leaks(&self) -> Vec<String> {
        let mut leaks = Vec::new();
        for Source { file, paths, strings, .. } in &self.sources {
            for (secrets, knowers) in SECRETS {
                if !knowers.split(' ').any(|start| file.starts_with(start)) {
                    let is_secret =
                        |path: &&String| secrets.split(' ').any(|it| is_within(path, it));
                    leaks.extend(paths.iter().filter(is_secret).map(|it| format!("{file}: {it}")));
                }
            }
            // A message of the library may not name the program's flags, nor a `cfg` its feature.
            let is_flag = |word: &str| {
                word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_lowercase))
            };
            let tells = |text: &&String| {
                *text == "\"cli\"" || text.split([' ', '"', '`', '(']).any(is_flag)
            };
            if !file.starts_with("cli/") && file != "lib.rs" {
                leaks.extend(strings.iter().filter(tells).map(|text| format!("{file}: {text}")));
            }
        }
        leaks
    }
}

#[test]
fn no_part_imports_a_later_one() {
    assert_eq!(OURS.upward_imports(PARTS).join("\n"), "");
}

#[test]
fn no_folder_has_a_circle_of_imports() {
    let faults = OURS.imports_in_circles();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn no_part_knows_what_it_may_not() {
    let leaks = OURS.leaks();
    assert!(leaks.is_empty(), "{leaks:#?}");
}

#[test]
fn only_the_arguments_of_the_commands_share_a_name() {
    let mut names = Vec::from_iter(OURS.sources.iter().flat_map(|it| &it.types));
    names.sort();
    let repeated = names.chunk_by(|a, b| a == b).filter(|same| same.len() > 1);
    assert_eq!(Vec::from_iter(repeated.map(|same| same[0])), ["Args"]);
}

fn crate_of(files: &[(&str, &str)]) -> Crate {
    let src = tempfile::tempdir().unwrap();
    for (file, source) in files {
        std::fs::create_dir_all(src.path().join(file).parent().unwrap()).unwrap();
        std::fs::write(src.path().join(file), source).unwrap();
    }
    Crate::read(src.path())
}

#[test]
fn an_upward_import_is_found_however_it_is_written() {
    let found = |source| {
        let read = crate_of(&[
            ("lib.rs", "mod high; mod low; pub use high::{A, B as C};"),
            ("high.rs", "use crate::low::D;"),
            ("low/mod.rs", "mod a; #[cfg(test)] mod tests;"),
            ("low/a.rs", source),
        ]);
        read.upward_imports("low high").len()
    };
    for source in [
        "fn f() { crate::high::g() }",
        "use crate::{low::{D, E}, C};",
        "mod inner { use super::super::super::high::F; }",
        "use crate::*;",
    ] {
        assert_eq!(found(source), 1, "{source}");
    }
    assert_eq!(found("/// [`crate::A`]\nuse super::high; #[cfg(test)] mod t { use crate::A; }"), 0);
}

#[test]
fn a_circle_is_found_in_a_folder_and_through_exports() {
    let read = crate_of(&[
        ("lib.rs", "mod part; pub use part::A;"),
        ("part/mod.rs", "mod a; mod b; mod c; pub use a::A;"),
        ("part/a.rs", "use super::b::B;"),
        ("part/b.rs", "fn f(_: crate::A) {}"),
        ("part/c.rs", "use super::{A, b};"),
    ]);
    let circle = ["part/a.rs uses crate::part::b::B", "part/b.rs uses crate::part::a::A"];
    assert_eq!(read.imports_in_circles(), circle);
}

#[test]
fn each_kind_of_leak_is_found() {
    let leaks = |source| crate_of(&[("lib.rs", "mod api;"), ("api.rs", source)]).leaks().len();
    for source in [
        "#[derive(clap::Args)] struct A;",
        "#[cfg(feature = \"cli\")] fn f() {}",
        "fn f() { eprintln!(); }",
        "const ADVICE: &str = \"raise --memory\";",
        "use std::{fs, io};",
        "use std::time::{Duration, Instant};",
    ] {
        assert_eq!(leaks(source), 1, "{source}");
    }
    assert_eq!(leaks("/// As --memory does.\nfn print(rows: &str) { print(\"#--#\") }"), 0);
}
