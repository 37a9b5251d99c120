//! A study's design, and what is worked out from one that passes: a HIT, its cost and a platform's link.
#![no_main]

use study::{Design, Fill, History, Leaving};

const SEED: &str = "id='s'\ntitle='S'\ncollection='c'\nconsent='Agree?'\nquestions_per_hit=2\nanswers_per_cell=5\nexpected_minutes=9\ntime_limit_minutes=90\n\
    keep_worker_ids_until=2999-01-01\nconditions=[{name='a',layer='a'},{name='b',layer='b',transcripts=false}]\n\
    pay={per_hit=2.5,budget=900,fee_percent=40}\nrecruiting={platform='external_question',screening='none',submit_to=['https://turk.example'],hits_per_worker=3}\n\
    questions=[{id='q',control=true,text='A?',answers=[{accept=['x'],recording='one',start=1,end=2}]},\
    {id='r',text='B?',answers=[{accept=['1942'],recording='one',start=60,end=65}]}]\n\
    \x0cworkerId=A1&assignmentId=B2&hitId=C&turkSubmitTo=https://turk.example";

fn seed() {
    // From a design that is refused, the fuzzer would never find its way to one that is not.
    Design::parse(fuzz::files::<2>(SEED.as_bytes()).unwrap()[0]).unwrap();
    fuzz::seed("design", [SEED]);
}

libfuzzer_sys::fuzz_target!(init: seed(), |input: &[u8]| {
    let Some([toml, link]) = fuzz::files(input) else { return };
    let Ok(design) = Design::parse(toml) else { return };
    assert_eq!(Design::parse(&design.to_toml()).unwrap().to_toml(), design.to_toml());
    let _ = study::assign(&design, &Fill::default(), &History::default(), 1);
    design.pay.iter().for_each(|pay| drop(pay.show(pay.cost(100_000))));
    let parameters: Vec<_> = link.split('&').filter_map(|it| it.split_once('=')).map(|(a, b)| (a.into(), b.into())).collect();
    if let Ok(arrival) = design.recruiting.arrival(&parameters, false) {
        design.recruiting.exit(&arrival, Leaving::Payable, Some("EW-1"));
    }
});
