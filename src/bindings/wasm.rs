//! The WebAssembly module of the JavaScript package. web/src/package/module.ts is the other side.
//!
//! The host writes a [`Call`] in JSON, and then any bytes to read, where [`reserve`] says. It runs
//! [`call`], which hands the answer in JSON to the host's `reply`.

use std::collections::BTreeMap;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::api::{self, Defaults, Error, PendingAnswer, Server};
use crate::{Algorithm, Cancel, MemoryLimit, Options, ReadOptions, Rules};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds since any fixed moment.
    safe fn now() -> f64;
    /// Lends the host some UTF-8: an answer, or the message of the panic that ends the module.
    safe fn reply(text: *const u8, length: usize);
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Call {
    /// Sets the bytes that all searches together may hold.
    Configure {
        memory: usize,
    },
    /// Answers a request as `query` does.
    Ask(Box<RawValue>),
    /// Sets up a run under a number of the host's choice. The answer is null, or a refusal.
    Start {
        run: u32,
        request: Box<RawValue>,
        #[serde(default, with = "AlgorithmName")]
        algorithm: Algorithm,
        #[serde(default, with = "RulesName")]
        rules: Rules,
    },
    /// Works on a run, and answers whether it is over.
    Advance {
        run: u32,
        milliseconds: u64,
    },
    /// Answers with what a run has found so far.
    Report {
        run: u32,
    },
    Release {
        run: u32,
    },
    List {
        name: Option<String>,
        legend: Option<String>,
    },
    Diagram {
        level: String,
        title: Option<String>,
    },
    Draw {
        drawing: api::BoardCells,
        title: Option<String>,
    },
    Write {
        level: String,
        moves: Option<String>,
    },
    Play(api::PlayRequest),
}

#[derive(Deserialize)]
#[serde(remote = "Algorithm", rename_all = "lowercase")]
enum AlgorithmName {
    #[serde(rename = "auto")]
    Automatic,
    AStar,
    #[serde(rename = "bfs")]
    BreadthFirst,
    #[serde(rename = "ucs")]
    UniformCost,
    Greedy,
    Deepening,
}

#[derive(Deserialize)]
#[serde(remote = "Rules", rename_all = "kebab-case")]
enum RulesName {
    Push,
    Pull,
    PullWithoutJump,
}

struct State {
    options: Options,
    memory: usize,
    server: Server,
    runs: BTreeMap<u32, PendingAnswer>,
}

static INPUT: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static STATE: Mutex<Option<State>> = Mutex::new(None);

fn server(options: Options) -> Server {
    Server::new(Defaults { options, requires_push: true, ..Defaults::default() })
}

fn json(answer: Result<impl Serialize, impl Serialize>) -> String {
    let text = match answer {
        Ok(answer) => serde_json::to_string(&answer),
        Err(error) => serde_json::to_string(&error),
    };
    text.expect("answers are plain data")
}

impl State {
    fn new(memory: usize) -> Self {
        let options = Options::new().threads(1).memory(MemoryLimit::new(memory));
        Self { server: server(options.clone()), options, memory, runs: BTreeMap::new() }
    }

    fn run(&mut self, number: u32) -> &mut PendingAnswer {
        self.runs.get_mut(&number).expect("the host has started this run")
    }

    fn answer(&mut self, call: Call, bytes: &[u8]) -> String {
        match call {
            Call::Configure { memory } => {
                *self = Self { runs: std::mem::take(&mut self.runs), ..Self::new(memory) };
            }
            Call::Start { run, request, algorithm, rules } => {
                let server = server(self.options.clone().algorithm(algorithm).rules(rules));
                match server.start(request.get(), Cancel::new()) {
                    Ok(pending) => drop(self.runs.insert(run, pending)),
                    Err(refusal) => return refusal,
                }
            }
            Call::Release { run } => drop(self.runs.remove(&run)),
            Call::Advance { run, milliseconds } => {
                return self.run(run).run_for(Duration::from_millis(milliseconds)).to_string();
            }
            Call::Report { run } => return self.run(run).answer(),
            Call::Ask(request) => return self.server.answer(request.get(), Cancel::new()),
            Call::List { name, legend } => return json(self.list(bytes, name, legend)),
            Call::Diagram { level, title } => return json(api::diagram(&level, title.as_deref())),
            Call::Draw { drawing, title } => return json(api::draw(&drawing, title.as_deref())),
            Call::Write { level, moves } => {
                return json(api::write(&level, &moves.unwrap_or_default()));
            }
            Call::Play(request) => return json(api::play(&request)),
        }
        "null".to_owned()
    }

    fn list(
        &self,
        bytes: &[u8],
        name: Option<String>,
        legend: Option<String>,
    ) -> Result<api::Listing, api::Unlisted> {
        let mut options =
            ReadOptions::new().memory(self.memory, 1).named(&name.unwrap_or_default());
        if let Some(legend) = legend {
            let refused = |error| Error::bad_request(error).at("`legend`");
            options = options.legend(legend.parse().map_err(refused)?);
        }
        api::list(bytes, &options)
    }
}

/// Makes room for the input of the next call, and says where it is.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    let mut input = INPUT.lock();
    *input = vec![0; length];
    input.as_mut_ptr()
}

/// Answers the call whose JSON is the first so many bytes of the input.
#[unsafe(no_mangle)]
extern "C" fn call(length: usize) {
    let send = |text: &str| reply(text.as_ptr(), text.len());
    let mut state = STATE.lock();
    let state = state.get_or_insert_with(|| {
        crate::set_clock(|| Duration::from_secs_f64(now() / 1e3));
        std::panic::set_hook(Box::new(move |panic| send(&panic.to_string())));
        State::new(1 << 30)
    });
    let input = std::mem::take(&mut *INPUT.lock());
    let (text, bytes) = input.split_at(length);
    send(&match serde_json::from_slice(text) {
        Ok(call) => state.answer(call, bytes),
        Err(error) => Server::refuse(&Error::bad_request(error)),
    });
}
