#include "core/landscape/race.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/edits.h"

#include <numeric>
#include <utility>

namespace lrlab {
namespace {

std::string plainName(const Project& project, std::size_t racer) {
    if (!project.race[racer].name.empty()) {
        return project.race[racer].name;
    }
    const Recipe recipe = project.race[racer].recipe.value_or(recipeOf(project));
    Strings labels;
    for (const Spec& optimizer : recipe.optimizers) {
        const std::optional<Spec>& momentum = recipe.curves[Channel::Momentum];
        const bool rolls =
            optimizerKind(optimizer).traits.momentumAddsUp && momentum && *momentum != constantCurve(0);
        const bool looksAhead = optimizer.find("nesterov") && optimizer.flag("nesterov");
        labels.push_back(optimizer.kind().label +
                         (rolls ? (looksAhead ? " + Nesterov" : " + momentum") : ""));
    }
    return join(labels, " → ");
}

} // namespace

std::size_t leadOf(const Project& project) {
    return std::ranges::find_if(project.race, [](const Racer& racer) { return !racer.recipe; }) -
           project.race.begin();
}

std::string racerName(const Project& project, std::size_t racer) {
    const std::string name = plainName(project, racer);
    std::size_t namesakes = 0;
    for (std::size_t earlier = 0; earlier < racer; ++earlier) {
        namesakes += plainName(project, earlier) == name ? 1 : 0;
    }
    return namesakes == 0 ? name : cat(name, " (", namesakes + 1, ")");
}

Project racerProject(const Project& project, std::size_t racer) {
    Project alone = withLead(project, racer);
    alone.race = {{}};
    return alone;
}

Project withLead(Project project, std::size_t racer) {
    project.race[leadOf(project)].recipe = recipeOf(project);
    Recipe recipe = std::exchange(project.race[racer].recipe, {}).value();
    return withRecipe(std::move(project), std::move(recipe));
}

Project withRacer(Project project, Recipe recipe) {
    const std::size_t place = project.race.size();
    project.race.push_back({{}, std::move(recipe)});
    return withLead(std::move(project), place);
}

Project withoutRacer(Project project, std::size_t racer) {
    if (racer == leadOf(project)) {
        project = withLead(std::move(project), racer == 0 ? 1 : racer - 1);
    }
    project.race.erase(project.race.begin() + static_cast<std::ptrdiff_t>(racer));
    return project;
}

Recipe plainRecipe(const Spec& optimizer, std::optional<double> momentum) {
    const OptimizerKind& kind = optimizerKind(optimizer);
    Recipe recipe{{optimizer}, {}, {}};
    recipe.curves[Channel::Lr] = constantCurve(usesRate(optimizer) ? kind.traits.surfaceRate : 1);
    if (momentum) {
        recipe.curves[Channel::Momentum] = constantCurve(*momentum);
    }
    return recipe;
}

Project withTunedRate(Project project, std::size_t racer) {
    const std::size_t lead = leadOf(project);
    const PlanPtr plan = makePlan(racerProject(project, racer));
    // A line search finds its own lengths.
    if (const Stage& first = plan->groups.front().stages.front();
        first.takesWholeModel() || !whyNoRateToFind(first.optimizer).empty() || designPeak(*plan) == 0) {
        return project;
    }
    const Region view = Surface(plan->task->model).reach();
    std::map<double, Numbers> losses;
    double floor = std::numeric_limits<double>::infinity();
    for (int fifths = -30; fifths <= 5; ++fifths) {
        const double peak = roundToDigits(std::pow(10.0, fifths / 5.0), 2);
        Path path = tracePath(*makePlan(withDesignPeak(*plan, peak)));
        if (!path.diverged() &&
            std::ranges::all_of(path.points, [&](Vector2 at) { return view.holds(at); })) {
            floor = std::min(floor, std::ranges::min(path.loss));
            losses[peak] = std::move(path.loss);
        }
    }
    if (losses.empty()) {
        return project;
    }
    const auto cost = [floor](const auto& tried) {
        // Each tenfold fall counts alike, down to a thousandth of the way.
        const double grain = 1e-3 * (tried.second.front() - floor) + 1e-300;
        return std::transform_reduce(tried.second.begin(), tried.second.end(), 0.0, std::plus(),
                                     [&](double loss) { return std::log(loss - floor + grain); });
    };
    const Recipe tuned = recipeOf(withDesignPeak(*plan, std::ranges::min_element(losses, {}, cost)->first));
    return withLead(withRecipe(withLead(std::move(project), racer), tuned), lead);
}

Project withTunedRates(Project project) {
    for (std::size_t racer = 0; racer < project.race.size(); ++racer) {
        try {
            project = withTunedRate(project, racer);
        } catch (const InputError&) {
            // One that cannot run is shown as such, and must not hold up the rest.
            continue;
        }
    }
    return project;
}

Project starterRace(const Spec& surface) {
    const Spec sgd(findKind(optimizerKinds(), "sgd"));
    Project project = withRecipe({.model = surface, .length = Duration::ofSteps(100)}, plainRecipe(sgd));
    project = withRacer(std::move(project), plainRecipe(sgd, 0.9));
    project = withRacer(std::move(project), plainRecipe(Spec(findKind(optimizerKinds(), "adam"))));
    return withTunedRates(withLead(std::move(project), 1));
}

std::shared_ptr<const TracedRacer> traceRacer(const Project& project) {
    thread_local std::vector<std::weak_ptr<const TracedRacer>> known;
    std::erase_if(known, [](const auto& one) { return one.expired(); });
    for (const auto& one : known) {
        if (auto traced = one.lock(); traced && traced->plan->project == project) {
            return traced;
        }
    }
    const PlanPtr plan = makePlan(project);
    auto traced = std::make_shared<const TracedRacer>(TracedRacer{plan, tracePath(*plan)});
    known.push_back(traced);
    return traced;
}

} // namespace lrlab
