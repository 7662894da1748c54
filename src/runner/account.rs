//! What a body is doing and why, in plain sentences. Each follows from its state alone.

use super::BodyDetails;
use super::wording::listed;
use crate::body::Taste;
use crate::brain::layout::{Group, ROCK_AHEAD, SCENT_AHEAD, SCENT_SIDE};
use crate::history::Moment;

/// A reading of scent that is nearer to 0 than this is not spoken of.
const FAINT: f32 = 0.1;
/// A liking that is this far below the inborn one has been learnt.
const LEARNT_DROP: f32 = 0.15;
/// The ticks for which a bitter mouthful has only just happened.
const JUST_NOW: u64 = 20;

/// A taste, as a newcomer can find it in the picture.
fn as_seen(taste: Taste) -> &'static str {
    match taste {
        Taste::Mint => "the white mint",
        Taste::Clover => "the yellow clover",
        Taste::Sorrel => "the red sorrel",
        Taste::Thyme => "the blue thyme",
        meat => meat.name(),
    }
}

impl BodyDetails {
    /// What is happening to it, or else what it smells.
    pub fn doing(&self) -> String {
        let (life, is_hunter) = (&self.life, self.stomach.is_some() && self.genome.appetite.is_hunter());
        let bitter = self.diary.iter().find_map(|&(tick, moment)| match moment {
            Moment::AteBitter(taste) if self.tick.saturating_sub(tick) < JUST_NOW => Some(taste),
            _ => None,
        });
        let refused = self.food_here.filter(|&taste| self.palate.is_some_and(|it| it.likings[taste] <= 0.0));
        match () {
            () if self.death.is_some() => format!("It lived for {} ticks.", self.tick - life.born),
            () if self.tick == life.born => {
                "It has only just come into the world, and has sensed nothing yet.".into()
            }
            () if life.pain > 0 && life.scorched => "It is in pain from fire.".into(),
            () if self.stomach.is_some_and(|it| it.held > 0) => "It has been bitten, and cannot move.".into(),
            () if life.pain > 0 => "It is in pain from a bite.".into(),
            () if self.mind.asleep => "It is asleep until the morning.".into(),
            () if life.bit => "It is biting another body.".into(),
            () if let Some(taste) = bitter => {
                format!("It has just bitten into {}, and found it bitter.", as_seen(taste))
            }
            () if self.is_full => "Its stomach is full, so it cannot bite until it has digested some.".into(),
            () if let Some(taste) = refused.filter(|_| !is_hunter) => {
                format!("It will not eat {} under its head.", as_seen(taste))
            }
            () if self.treatment.silenced.contains(&Group::Scent) => {
                "It smells nothing: you have silenced that sense.".into()
            }
            () => self.smelling(),
        }
    }

    fn smelling(&self) -> String {
        let (ahead, aside) = (self.mind.input[SCENT_AHEAD], self.mind.input[SCENT_SIDE]);
        let what = match self.strongest_scent {
            _ if ahead.abs() < FAINT && self.mind.input[ROCK_AHEAD] > 0.0 => {
                return "It has come up against a rock.".into();
            }
            _ if ahead.abs() < FAINT && self.is_night => return "It is too dark to smell plants.".into(),
            _ if ahead.abs() < FAINT => return "It smells little or nothing ahead.".into(),
            Some(taste) if ahead > 0.0 => format!("{} ahead, which it likes", as_seen(taste)),
            Some(taste) => format!("{} ahead, which it dislikes", as_seen(taste)),
            None if ahead < 0.0 => "something ahead that it dislikes".into(),
            None if self.has_likings() => "something ahead that it likes".into(),
            None => "food ahead".into(),
        };
        // South is down in the picture, so the nostril that counts as positive is on the body's right.
        let side = match aside {
            _ if aside.abs() < 3.0 * FAINT => "",
            0.0.. => " The smell is better to its right.",
            _ => " The smell is better to its left.",
        };
        format!("It smells {what}.{side}")
    }

    /// What has made it act so: what it was born with, and what it has learnt.
    pub fn reason(&self) -> String {
        let genes = &self.genome.appetite;
        if self.treatment.cannot_learn {
            return "You have switched its learning off.".into();
        }
        if self.stomach.is_some() && genes.is_hunter() {
            let liked: Vec<_> =
                Taste::MEATS.into_iter().filter(|&it| genes.likings[it] > 0.0).map(Taste::name).collect();
            let liked = if liked.is_empty() { "no kind of meat".into() } else { listed(&liked) };
            return format!("It is a hunter, and was born liking {liked}.");
        }
        let Some(palate) = self.palate else {
            return match self.mind.temperament.plans() {
                true => "It inherited its way of moving, and adjusts it by imagining what will happen next.".into(),
                false => "It inherited its way of moving: its brain turns what it senses into strokes of its muscles.".into(),
            };
        };
        if !genes.is_taster() {
            return "It cannot learn from a taste, so it keeps the likings that it was born with.".into();
        }
        // Only a bitter taste lowers the liking for a flavour, and only a bite that for hunters.
        let is_learnt = |taste: &Taste| palate.likings[*taste] < genes.likings[*taste] - LEARNT_DROP;
        let (avoided, doubted): (Vec<_>, Vec<_>) =
            Taste::FLAVOURS.into_iter().filter(is_learnt).partition(|&taste| palate.likings[taste] <= 0.0);
        let names = |tastes: Vec<Taste>| listed(&Vec::from_iter(tastes.into_iter().map(as_seen)));
        let flavours = match () {
            () if !avoided.is_empty() => format!("A bitter taste has taught it to avoid {}.", names(avoided)),
            () if !doubted.is_empty() => {
                format!("Since a bitter taste it likes {} less, and is slowly forgetting.", names(doubted))
            }
            () => "It can learn what is bitter, and remembers no bad taste now.".into(),
        };
        let fears = is_learnt(&Taste::Hunters) && palate.likings[Taste::Hunters] < 0.0;
        flavours + if fears { " A bite has taught it to dislike the smell of hunters." } else { "" }
    }
}
