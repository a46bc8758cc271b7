//! A comparison in a planner's words.

use landbridge::Causes;
use landbridge_io::error::Result;
use landbridge_io::message::Message;

use crate::landscape::Landscape;
use crate::questions::compare::findings::{Compared, land_area};
use crate::views::account::{self, Account};
use crate::views::places::Places;
use crate::views::regions::short_name;
use crate::views::vocabulary::verbatim;
use crate::words::{self, counted, greatest, without_folder};

/// The summary lists so many regions.
const LISTED: usize = 5;

/// A change of less than this share is only rounding.
const NOTHING: f64 = 1e-9;

impl Compared {
    pub(super) fn lines(&self, before: &Landscape) -> Result<Vec<Message>> {
        let mut lines = vec![self.what_changed(before).into()];
        lines.extend(self.sentences(before)?.into_iter().map(Message::from));
        let (listed, changes) = (self.most_changed(), self.comparison.changes());
        if listed.is_empty() {
            return Ok(lines);
        }
        let areas = before.measures()?;
        let (verb, column) = if self.is_gain() { ("gain", "gain") } else { ("lose", "loss") };
        lines
            .push(format!("The regions that {verb} most, as a share of all the connectivity before:").into());
        let rows = listed.into_iter().map(|number| {
            let (change, area) = (changes[number as usize - 1], areas[number as usize - 1].area());
            let [area, lost, was, now] =
                [area, change.lost_area, change.reachable_before, change.reachable_after]
                    .map(|amount| self.species.amount(amount, before));
            let (pieces, share) = (change.pieces.to_string(), words::per_cent(change.loss.abs()));
            [short_name(before, number), area, lost, pieces, was, now, share]
        });
        lines.extend(words::table(
            ["region", "area", "lost", "pieces", "reached before", "after", column],
            rows,
        ));
        Ok(lines)
    }

    pub(super) fn told(&self, before: &Landscape) -> Result<Account> {
        let (regions, places) = (before.measures()?, Places::of(before));
        let first = self.most_changed().first().map(|&number| {
            let change = self.comparison.changes()[number as usize - 1];
            let [was, now] = [change.reachable_before, change.reachable_after].map(|area| self.species.amount(area, before));
            let verb = if self.is_gain() { "gains" } else { "loses" };
            format!(
                "The one that {verb} most is {}, {}. An animal there could reach {was} of land before, and {now} \
                 afterwards.",
                account::region(before, number),
                places.around(&regions[number as usize - 1])
            )
        });
        let file = |name: &str| verbatim(without_folder(name));
        let burnt = self.after.burns.iter().map(|burnt| format!("drawing in {}", file(&burnt.name)));
        let other_map = (self.after.name != before.name)
            .then(|| format!("going from {} to {}", file(&before.name), file(&self.after.name)));
        let change: Vec<_> = other_map.into_iter().chain(burnt).collect();
        let change = if change.is_empty() { "the change".into() } else { change.join(" and ") };
        let account =
            Account::new(format!("What does {change} do to connectivity, and which regions lose by it?"))
                .findings(self.sentences(before)?)
                .findings(first)
                .method(self.species.assumption(before));
        let columns = &["loss", "lost_area", "pieces", "reachable_before", "reachable_after"];
        Ok(if self.is_gain() {
            account.least_first("regions", columns)
        } else {
            account.greatest_first("regions", columns)
        })
    }

    /// The numbers of the regions that lose most, or that gain most if the whole does.
    pub(super) fn most_changed(&self) -> Vec<u32> {
        let sign = if self.is_gain() { -1.0 } else { 1.0 };
        let top = greatest(self.comparison.changes().iter().map(|change| sign * change.loss), LISTED);
        top.into_iter().filter(|&(_, share)| share > NOTHING).map(|(index, _)| index as u32 + 1).collect()
    }

    fn is_gain(&self) -> bool {
        let [was, now] = self.equivalent_areas();
        now > was
    }

    fn what_changed(&self, before: &Landscape) -> String {
        let route = &self.species.route;
        let dispersal = route.describe_with_distance(self.species.dispersal, before);
        let burnt: Vec<_> = self.after.burns.iter().map(|burnt| burnt.name.as_str()).collect();
        let burnt =
            if burnt.is_empty() { String::new() } else { format!(" with {} burnt in", burnt.join(", ")) };
        format!(
            "Afterwards is {}{burnt}; the dispersal is {dispersal}, by the {} route.",
            self.after.name, route.name
        )
    }

    fn sentences(&self, before: &Landscape) -> Result<Vec<String>> {
        let amount = |amount: f64| self.species.amount(amount.abs(), before);
        let [was, now] = self.equivalent_areas();
        let (old_area, changes) = (land_area(before)?, self.comparison.changes());
        let taken: f64 = changes.iter().map(|change| change.lost_area).sum();
        let added = land_area(&self.after)? - (old_area - taken);
        let land = match (taken > 0.0, added > NOTHING * old_area) {
            (true, true) => format!("takes {} of land and adds {}", amount(taken), amount(added)),
            (true, false) => format!("takes {} of land", amount(taken)),
            (false, true) => format!("adds {} of land", amount(added)),
            (false, false) => "takes no land".into(),
        };
        if (now - was).abs() <= NOTHING * was {
            return Ok(vec![format!(
                "The change {land}, and leaves the equivalent connected area at {}.",
                amount(was)
            )]);
        }
        let share = if was > 0.0 {
            format!(" ({})", words::per_cent(100.0 * (now - was).abs() / was))
        } else {
            String::new()
        };
        let mut sentences = vec![format!(
            "The change {land}, and {} the equivalent connected area by {}{share}, from {} to {}.",
            if now > was { "raises" } else { "lowers" },
            amount(now - was),
            amount(was),
            amount(now),
        )];

        let Causes { lost_land, connections, new_land, .. } = self.causes()?;
        let connection = if connections < 0.0 { "lost connection" } else { "better connection" };
        let causes = [("lost land", lost_land), (connection, connections), ("new land", new_land)];
        let causes = causes.into_iter().filter(|(_, part)| part.abs() > NOTHING * was.max(now));
        let causes: Vec<_> = causes
            .map(|(cause, part)| {
                format!("{cause} {} {}", if part < 0.0 { "costs" } else { "adds" }, amount(part))
            })
            .collect();
        sentences.push(format!("Of that connected area, {}.", causes.join(", and ")));

        let cut = changes.iter().filter(|change| change.pieces > 1).count();
        let gone = changes.iter().filter(|change| change.pieces == 0).count();
        let fates = [(cut, "cuts", " into pieces"), (gone, "destroys", "")]
            .into_iter()
            .filter(|&(count, ..)| count > 0);
        let fates: Vec<_> =
            fates.map(|(count, verb, how)| format!("{verb} {}{how}", counted(count, "region"))).collect();
        sentences.extend((!fates.is_empty()).then(|| format!("It {}.", fates.join(", and "))));
        sentences.push(format!(
            "Within the dispersal distance, the regions form {} before, and {} afterwards.",
            counted(self.sides[0].group_count(), "group"),
            self.sides[1].group_count(),
        ));
        Ok(sentences)
    }

    fn causes(&self) -> Result<Causes> {
        if let Some(causes) = self.causes.get() {
            return Ok(*causes);
        }
        let causes = self.comparison.causes()?;
        Ok(*self.causes.get_or_init(|| causes))
    }
}
