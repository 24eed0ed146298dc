#pragma once

#include "core/landscape/path.h"

// Several designs on one surface. The lead is the project's own design, so all that edits, trains, maps or
// exports a design works on whichever racer leads.
namespace lrlab {

std::size_t leadOf(const Project& project);
/// Its own, or one made from its optimizer that no earlier racer has.
std::string racerName(const Project& project, std::size_t racer);
/// The project with that racer's design, and no race.
Project racerProject(const Project& project, std::size_t racer);

Project withLead(Project project, std::size_t racer);
/// The newcomer takes the lead.
Project withRacer(Project project, Recipe recipe);
/// There must be another.
Project withoutRacer(Project project, std::size_t racer);

/// The optimizer at a constant rate, with a constant momentum if that is given.
Recipe plainRecipe(const Spec& optimizer, std::optional<double> momentum = {});

/// With the racer's rates scaled to the peak, of five a decade, under which its loss is lowest along the way
/// and it stays within the surface's `reach`. Unchanged when there is none.
Project withTunedRate(Project project, std::size_t racer);
Project withTunedRates(Project project);

/// SGD with and without momentum, and Adam, each tuned for that model.
Project starterRace(const Spec& surface);

struct TracedRacer {
    PlanPtr plan;
    Path path;
};

/// Of a racer's own project. It is planned and traced again only when nobody on this thread still holds the
/// last answer. Throws an InputError as `makePlan` does.
std::shared_ptr<const TracedRacer> traceRacer(const Project& project);

} // namespace lrlab
