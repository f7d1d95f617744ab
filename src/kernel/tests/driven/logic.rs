//! One random use of a rule of logic. The arguments are built to fit, and then some are damaged.

use super::Round;
use super::terms::sorts;
use crate::kernel::{Claim, Op, Refusal, Sort, Term, Theorem};

type Derived = Result<Theorem, Refusal>;
type Rule = fn(&mut Round) -> Derived;

const RULES: [(&str, Rule); 23] = [
    ("discharge", |round| {
        let theorem = round.theorem();
        theorem.discharge(&round.hypothesis_of(&theorem))
    }),
    ("modus_ponens", |round| {
        let (premise, goal) = (round.theorem(), round.proposition());
        round.fact(&premise.conclusion().implies(&goal))?.modus_ponens(&premise)
    }),
    ("cut", |round| {
        let theorem = round.theorem();
        let hypothesis = round.hypothesis_of(&theorem);
        Ok(theorem.cut(&round.fact(&hypothesis)?))
    }),
    ("conjoin", |round| Ok(Theorem::conjoin(&[round.theorem(), round.theorem()][..round.dice.below(3)]))),
    ("conjuncts", |round| {
        let conjunction = round.proposition().binary(Op::And, &round.proposition());
        let parts = round.fact(&conjunction)?.conjuncts()?;
        Ok(round.dice.pick(&parts).clone())
    }),
    ("disjoin", |round| {
        let (theorem, other) = (round.theorem(), round.proposition());
        theorem.disjoin(&round.dice.damaged(&other.binary(Op::Or, theorem.conclusion())))
    }),
    ("cases", |round| {
        let (cases, goal) = ([round.proposition(), round.proposition()], round.proposition());
        let branches = [round.following(&cases[0], &goal)?, round.following(&cases[1], &goal)?];
        let count = if round.dice.chance(8) { 1 } else { 2 };
        round.fact(&Term::op(Op::Or, cases))?.cases(&branches[..count])
    }),
    ("excluded_middle", |round| {
        let proposition = round.proposition();
        Theorem::excluded_middle(&round.dice.damaged(&proposition))
    }),
    ("contradicts", |round| {
        let theorem = round.theorem();
        round.fact(&theorem.conclusion().negated())?.contradicts(&theorem)
    }),
    ("by_contradiction", |round| {
        let proposition = round.proposition();
        let choices = [proposition.negated(), proposition];
        let (supposed, goal) = (round.dice.pick(&choices), round.dice.pick(&choices));
        round.following(supposed, &Term::truth(false))?.by_contradiction(&round.dice.damaged(goal))
    }),
    ("generalise", |round| {
        let theorem = round.theorem();
        theorem.generalise(&round.dice.var_in(theorem.conclusion()))
    }),
    ("specialise", |round| {
        let (set, value) = round.set_and_value();
        round.fact(&set.unary(Op::Forall))?.specialise(&round.dice.damaged(&value))
    }),
    ("specialise_all", |round| {
        let (mut statement, mut values) = (round.dice.term(&Sort::Prop, 2), Vec::new());
        for _ in 0..3 {
            let var = round.dice.var_in(&statement);
            let (sort, quantified) = (round.dice.sort(), Term::forall(&var, &statement));
            let sort = if round.dice.chance(12) { sort } else { var.sort };
            let value = round.dice.term(&sort, 1);
            values.insert(0, round.dice.damaged(&value));
            statement = quantified;
        }
        let (fact, values) = (round.fact(&statement)?, &values[..=round.dice.below(3)]);
        let in_turn = values.iter().try_fold(fact.clone(), |fact, value| fact.specialise(value));
        let at_once = fact.specialise_all(values);
        assert_eq!(at_once.as_ref().ok().map(Theorem::conclusion), in_turn.as_ref().ok().map(Theorem::conclusion));
        at_once
    }),
    ("witness", |round| {
        let (set, value) = round.set_and_value();
        let (existence, named) = (round.dice.damaged(&set.unary(Op::Exists)), round.dice.damaged(&value));
        round.fact(&set.apply(&value))?.witness(&existence, &named)
    }),
    ("obtain", |round| {
        let (set, value) = round.set_and_value();
        let (var, goal) = (round.dice.var(value.sort()), round.proposition());
        let instance = set.apply(&var.term());
        let consequence = match round.dice.below(4) {
            0 => round.fact(&instance)?,
            1 => round.following(&instance, &goal)?,
            _ => {
                let general = round.fact(&Term::forall(&var, &instance.implies(&goal)))?;
                general.specialise(&var.term())?.modus_ponens(&Theorem::assume(&instance)?)?
            }
        };
        round.fact(&set.unary(Op::Exists))?.obtain(&var, &consequence)
    }),
    ("instantiate_sorts", |round| {
        let (mut theorem, count) = (round.theorem(), round.dice.below(3));
        if round.dice.chance(2) {
            theorem = theorem.hypotheses().iter().try_fold(theorem.clone(), |rest, first| rest.discharge(first))?;
        }
        theorem.instantiate_sorts(&sorts::variables().map(|var| (var, round.dice.basic_sort()))[..count])
    }),
    ("reflexivity", |round| {
        let (_, value) = round.set_and_value();
        Theorem::reflexivity(&round.dice.damaged(&value))
    }),
    ("substitute", |round| {
        let (motive, value) = round.set_and_value();
        let (other, fact) = (round.dice.term(value.sort(), 1), round.fact(&motive.apply(&value))?);
        round.fact(&value.equals(&other))?.substitute(&round.dice.damaged(&motive), &fact)
    }),
    ("extensionality", |round| {
        let sort = round.dice.basic_sort();
        let equation = round.dice.term(&sort, 1).equals(&round.dice.term(&sort, 1));
        let var = round.dice.var_in(&equation);
        let pointwise = match round.dice.chance(2) {
            true => round.fact(&Term::forall(&var, &equation))?.specialise(&var.term())?,
            false => round.fact(&equation)?,
        };
        pointwise.extensionality(&var)
    }),
    ("equivalence", |round| {
        let (p, q) = (round.proposition(), round.proposition());
        round.fact(&p.implies(&q))?.equivalence(&round.fact(&q.implies(&p))?)
    }),
    ("select", |round| {
        let (test, sort) = (round.proposition(), round.dice.sort());
        let conditional = Term::op(Op::If, [test.clone(), round.dice.term(&sort, 1), round.dice.term(&sort, 1)]);
        let known = if round.dice.chance(2) { test } else { test.negated() };
        round.fact(&known)?.select(&round.dice.damaged(&conditional))
    }),
    ("unfold", |round| {
        let sort = round.dice.pick(&[Sort::Real, Sort::Prop]);
        let call = round.dice.call(sort, 1);
        Theorem::unfold(&round.dice.damaged(&call))
    }),
    ("certify", |round| {
        let theorem = round.theorem();
        let (conclusion, kept) = (round.dice.damaged(theorem.conclusion()), round.dice.below(8));
        let hypotheses: Vec<Term> = theorem.hypotheses().iter().take(kept).map(|p| round.dice.damaged(p)).collect();
        let variables = Term::join(Op::And, hypotheses.clone()).implies(&conclusion).vars();
        // More variables would take too long to go through.
        let variables = variables.into_iter().take(3).collect();
        Claim { variables, hypotheses, conclusion }.certify(&theorem, "claim", &"test".into())
    }),
];

impl Round<'_> {
    pub(super) fn logic(&mut self) {
        let (name, rule) = self.dice.pick(&RULES);
        let result = rule(self);
        self.judge(name, result);
    }

    fn proposition(&mut self) -> Term {
        let depth = self.dice.below(3) as u32;
        self.dice.term(&Sort::Prop, depth)
    }

    /// An earlier result, or an assumption.
    fn theorem(&mut self) -> Theorem {
        match self.theorems.is_empty() || self.dice.chance(3) {
            true => Theorem::assume(&self.proposition()).unwrap(),
            false => self.dice.pick(&self.theorems).clone(),
        }
    }

    fn hypothesis_of(&mut self, theorem: &Theorem) -> Term {
        let choices = [theorem.hypotheses(), &[self.proposition()]].concat();
        let hypothesis = self.dice.pick(&choices);
        self.dice.damaged(hypothesis)
    }

    /// The proposition or a near miss, under a hypothesis that may say more.
    fn fact(&mut self, wanted: &Term) -> Derived {
        let stated = self.dice.damaged(wanted);
        if self.dice.chance(4) {
            return Ok(Theorem::assume(&stated.binary(Op::And, &self.proposition()))?.conjuncts()?.remove(0));
        }
        Theorem::assume(&stated)
    }

    /// The goal or a near miss, with `case` or a near miss among its hypotheses.
    fn following(&mut self, case: &Term, goal: &Term) -> Derived {
        let (case, goal) = (self.dice.damaged(case), self.dice.damaged(goal));
        Theorem::assume(&case.implies(&goal))?.modus_ponens(&Theorem::assume(&case)?)
    }

    fn set_and_value(&mut self) -> (Term, Term) {
        let body = self.dice.term(&Sort::Prop, 2);
        let var = self.dice.var_in(&body);
        (Term::lambda(&var, &body), self.dice.term(&var.sort, 1))
    }
}
