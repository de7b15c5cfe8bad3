//! `drova hints`.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use drova::quake::Format;
use drova::quake::hints::{Cost, CostlyBrush, Hint, Review, Study, Suggestion, Verdict};
use drova::{DVec3, Diagnostic, quake};
use serde_json::{Value, json};

use crate::level::{self, FrontEnd, Kind};
use crate::{Failure, Result, Run, args, brushes, files};

/// What the worker has found so far.
enum Message {
    Built(Cost, Vec<Diagnostic>),
    Tried(Finding),
    Failed(quake::Error),
}

enum Finding {
    Review(Review),
    Suggestion(Suggestion),
}

pub fn run(args: &args::Hints, run: &mut Run) -> Result {
    let (start, path) = (Instant::now(), &args.level);
    let front_end = FrontEnd::of(Kind::Map, args.target)?;
    let (Kind::Map, FrontEnd::Quake(target)) = (Kind::of(path), front_end) else {
        return Err(Failure::usage("hints are brushes of a .map file; give it one"));
    };
    args.output.iter().try_for_each(|output| files::check_name(output, "map"))?;
    let messages = start_worker(args.clone(), target, run)?;

    let spinner = run.console.spinner();
    let (mut cost, mut latest) = (None, None);
    loop {
        // There is no result without the first build, so --time does not cut that short.
        let time = args.time.filter(|_| latest.is_some()).unwrap_or(Duration::MAX);
        match messages.recv_timeout(time.saturating_sub(start.elapsed())) {
            Ok(Message::Built(built, warnings)) => {
                cost = Some(built);
                run.console.warn(path, warnings);
            }
            Ok(Message::Tried(finding)) => {
                // After every try, so that a long search can be interrupted.
                if let (Finding::Suggestion(best), Some(output)) = (&finding, &args.output) {
                    run.commit(|run| run.files.update(output, &best.map))?;
                }
                let tries = latest.map_or(0, |(tries, _)| tries + 1);
                spinner.set_message(finding.headline());
                latest = Some((tries, finding));
            }
            Ok(Message::Failed(error)) => {
                if let quake::Error::Unsealed(leak) = &error {
                    brushes::note_gap(path, leak, run);
                }
                return Err(Failure::quake(path, &error));
            }
            Err(_) => break,
        }
    }
    drop(spinner);

    let (cost, (tries, finding)) = cost.zip(latest).expect("the worker fails, or builds the map");
    run.console.say(format!("As it stands: {}", describe(cost)));
    run.console.set("before", cost_json(cost));
    match finding {
        Finding::Suggestion(suggestion) => report_suggestion(&suggestion, cost, run),
        Finding::Review(review) => {
            report_hints(&review.hints, path, run);
            report_detail(&review, run);
        }
    }
    if let Some(output) = &args.output {
        run.console.say(format!("Wrote {}", output.display()));
    }
    run.console.set("tries", tries);
    if args.time.is_some() {
        run.console.say(format!("To repeat this, give --tries {tries} in place of --time"));
    }
    Ok(())
}

/// The work has threads of its own, so that when time is up the current try is abandoned.
fn start_worker(
    args: args::Hints,
    target: Option<Format>,
    run: &mut Run,
) -> Result<Receiver<Message>> {
    let (map, files) = (level::read_map(&args.level, run)?, run.files.clone());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
    let pool = pool.map_err(Failure::no_threads)?;
    let mut options = quake::Options::default();
    (options.search, options.target) = (args.search.get(), target);
    (options.omit_layers, options.liquids) = (args.layers.omit_layers, args.liquids);
    options.seal = args.gaps.seal;

    let (sender, receiver) = mpsc::channel();
    let failures = sender.clone();
    let work = move || {
        let send = |message| _ = sender.send(message);
        let resolver = files.map_resolver(&args.wad_path, &args.level, &map, &options);
        let study = Study::new(&map, &resolver, &options)?;
        send(Message::Built(study.cost(), study.warnings().into()));
        let findings: Box<dyn Iterator<Item = _>> = if args.suggest {
            Box::new(study.suggest().map(Finding::Suggestion))
        } else {
            Box::new(study.review()?.map(Finding::Review))
        };
        // The first is from before any try.
        let wanted = args.tries.map_or(usize::MAX, |tries| tries.saturating_add(1));
        findings.take(wanted).map(Message::Tried).for_each(send);
        Ok(())
    };
    pool.spawn(move || work().unwrap_or_else(|error| _ = failures.send(Message::Failed(error))));
    Ok(receiver)
}

impl Finding {
    fn headline(&self) -> String {
        match self {
            Self::Suggestion(Suggestion { hints, cost, .. }) => {
                format!("With {}: {}", new_hints(*hints), describe(*cost))
            }
            Self::Review(Review { hints, .. }) => {
                let measured = hints.iter().filter(|hint| hint.effect.is_some()).count();
                format!("Hints measured: {measured} of {}", hints.len())
            }
        }
    }
}

fn report_suggestion(&Suggestion { hints, cost, .. }: &Suggestion, before: Cost, run: &mut Run) {
    if hints == 0 {
        run.console.say("Found no new hint, so the map is unchanged");
    } else {
        let fewer = 100.0 * (1.0 - cost.faces_in_view / before.faces_in_view);
        run.console.say(format!("With {}: {}", new_hints(hints), describe(cost)));
        run.console.say(format!("That is {fewer:.1}% fewer faces"));
    }
    run.console.set("hints_added", hints);
    run.console.set("after", cost_json(cost));
}

fn report_hints(hints: &[Hint], path: &Path, run: &mut Run) {
    run.console.say(match hints.len() {
        0 => "\nIt has no hints; --suggest searches for some",
        _ => "\nIts hints, and how many more faces are in view without each:",
    });
    for &Hint { line, position, effect, .. } in hints {
        let hidden = effect.map(|(hidden, _)| format!("{hidden:+.2}")).unwrap_or_default();
        let (verdict, place) = (verdict(effect), place(position));
        run.console.say(format!("  line {line:<7}{hidden:>8}  {verdict:<14}{place}"));
    }
    run.console.warn(path, hints.iter().filter_map(Hint::warning));
    let hint_json = |&Hint { line, position, effect, .. }: &Hint| {
        let hidden = effect.map(|(hidden, _)| hidden);
        json!({ "line": line, "position": position.to_array(), "faces_hidden": hidden, "verdict": verdict(effect) })
    };
    run.console.set("hints", Value::from_iter(hints.iter().map(hint_json)));
}

fn report_detail(Review { could_be_detail, with_detail, .. }: &Review, run: &mut Run) {
    if !could_be_detail.is_empty() {
        run.console.say(
            "\nBrushes that could be detail without a leak, and their share in the work of vis:",
        );
    }
    for &CostlyBrush { line, position, portals, share, .. } in could_be_detail {
        let (percent, place) = (100.0 * share, place(position));
        run.console.say(format!("  line {line:<7}{percent:>7.1}%  {portals:>4} portals  {place}"));
    }
    let brush_json = |&CostlyBrush { line, position, portals, share, .. }: &CostlyBrush| json!({ "line": line, "position": position.to_array(), "portals": portals, "share": share });
    run.console.set("could_be_detail", Value::from_iter(could_be_detail.iter().map(brush_json)));
    if let Some(cost) = *with_detail {
        run.console.say(format!("With all of those as detail: {}", describe(cost)));
        run.console.set("with_detail", cost_json(cost));
    } else if !could_be_detail.is_empty() {
        run.console.say("No build has tried those as detail, so some may hide much");
    }
}

fn verdict(effect: Option<(f64, Verdict)>) -> String {
    effect.map_or("not measured".into(), |(_, verdict)| verdict.to_string())
}

fn place(DVec3 { x, y, z }: DVec3) -> String {
    format!("({x:.0} {y:.0} {z:.0})")
}

fn new_hints(hints: usize) -> String {
    format!("{hints} new hint{}", if hints == 1 { "" } else { "s" })
}

fn describe(Cost { faces_in_view, portals, .. }: Cost) -> String {
    format!("{faces_in_view:.1} faces in view where players stand, and {portals} portals")
}

fn cost_json(Cost { faces_in_view, portals, .. }: Cost) -> Value {
    json!({ "faces_in_view": faces_in_view, "portals": portals })
}
