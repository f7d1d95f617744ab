//! The probability of a moving event, by continuity of measure.
//!
//! It need not converge, but it cannot end up far below that of the event's open limit, nor far above that of its
//! closed limit. Cut off at that limit by `min` or `max`, it converges.

use super::Approach;
use super::continuity::Moving;
use super::persist::literal;
use crate::kernel::{Op, Sort, Term, Theorem};
use crate::prove::derived::sides;
use crate::prove::rule::Named;

impl Approach {
    /// A stand-in for `term` that converges, and that is no larger if `low`, and otherwise no smaller.
    pub(super) fn moving(&self, term: &Term, low: bool) -> Option<Moving> {
        let (mut stand_ins, mut limits) = (Vec::new(), Moving::new(self, term).limits.to_vec());
        for (probability, low) in self.probabilities(term, low) {
            let (distribution, event) = sides(&probability, Op::Prob).filter(|(from, _)| !self.mentions(from))?;
            let limit = distribution.binary(Op::Prob, &self.in_event().set_limit(event, low)?);
            let stand_in = probability.binary(if low { Op::Min } else { Op::Max }, &limit);
            limits.push((stand_in.clone(), limit));
            stand_ins.push((probability, stand_in));
        }
        Some(Moving { term: term.replace(&stand_ins), limits: limits.into() })
    }

    /// As `converge`, for the stand-in of one probability.
    pub(super) fn converge_probability(&self, moving: &Moving, radius: &Term) -> Option<Theorem> {
        let (op, [probability, limit]) = moving.term.as_op()? else { return None };
        let ((distribution, event), (_, limit)) = (sides(probability, Op::Prob)?, sides(limit, Op::Prob)?);
        let truth = op == Op::Min;
        let (inner, outcome) = self.in_event().element_of(event)?;
        let stays = inner.persist(&event.apply(&outcome.term()), truth)?;
        let stays = stays.discharge(&literal(&limit.apply(&outcome.term()), truth)).ok()?.generalise(&outcome).ok()?;
        let family = Term::lambda(&self.variable, event);
        let values = [distribution.clone(), self.target.clone(), limit.clone(), family, radius.clone()];
        let name = if truth { Named::ProbabilityStaysUp } else { Named::ProbabilityStaysDown };
        self.discharged(self.lemma_at(name, &outcome.sort, &values)?.modus_ponens(&stays).ok()?)
    }

    /// An instance of a lemma about one type.
    pub(super) fn lemma_at(&self, name: Named, sort: &Sort, values: &[Term]) -> Option<Theorem> {
        let general = &self.context.library.named(name)?.theorem;
        let sorts: Vec<_> = general.conclusion().sort_vars().into_iter().map(|var| (var, sort.clone())).collect();
        let theorem = general.instantiate_sorts(&sorts).ok()?;
        values.iter().try_fold(theorem, |theorem, value| theorem.specialise(value).ok())
    }
}
