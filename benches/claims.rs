//! Checks each benchmark claim in a process of its own, and prints the scores and times: `cargo bench --bench claims`.

#[path = "claims/cases.rs"]
mod cases;

use std::process::Command;
use std::time::{Duration, Instant};

fn main() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("claim.leq");
    println!("| claims | true ones proved | bad ones refuted | wrong | median | slowest |\n|---|---|---|---|---|---|");
    for (set, text) in cases::SETS {
        // For true claims and then for bad ones: how many were decided, out of how many.
        let (mut scores, mut wrong, mut times) = ([(0, 0); 2], 0, Vec::new());
        for case in cases::split(text) {
            std::fs::write(&file, case.text)?;
            let start = Instant::now();
            let status = Command::new(env!("CARGO_BIN_EXE_leq")).arg("check").arg(&file).output()?.status.code();
            times.push(start.elapsed());
            let wanted = i32::from(!case.is_true);
            let (decided, count) = &mut scores[usize::from(!case.is_true)];
            (*decided, *count) = (*decided + u32::from(status == Some(wanted)), *count + 1);
            wrong += u32::from(status != Some(wanted) && status != Some(3));
            if status != Some(wanted) {
                eprintln!("{}: exit {}", case.name, status.unwrap_or(-1));
            }
        }
        times.sort();
        let milliseconds = |time: Duration| format!("{:.1} ms", time.as_secs_f64() * 1e3);
        let [proved, refuted] = scores.map(|(decided, count)| format!("{decided} of {count}"));
        let (median, slowest) = (milliseconds(times[times.len() / 2]), milliseconds(times[times.len() - 1]));
        println!("| {set} | {proved} | {refuted} | {wrong} | {median} | {slowest} |");
    }
    Ok(())
}
