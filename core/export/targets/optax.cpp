#include "core/export/optax_schedules.h"
#include "core/export/python_file.h"
#include "core/export/simplifying.h"
#include "core/project/combinations.h"

#include <algorithm>
#include <utility>

namespace lrlab {
namespace optax_target {

constexpr const char* usage = R"(    optimizer = schedule.make_optimizer()
    state = optimizer.init(params)
    for batch in batches:
        updates, state = optimizer.update(jax.grad(loss_of)(params, batch), state, params)
        params = optax.apply_updates(params, updates)
)";

constexpr const char* averageUsage =
    "    result = schedule.averaged(params, state)  # validate and save these\n";

/// A call of one of optax's factories.
struct Link {
    std::string factory;
    Keywords arguments;
    /// It is written out in the export, and not optax's.
    bool isOwn = false;
    bool isCautious = false;
};

class Exporter {
public:
    explicit Exporter(Draft& draft)
        : draft_(draft), plan_(draft.plan), functions_(plan_), schedules_(plan_, functions_, needs_) {}

    Export file() {
        const std::string body = optimizerBody();
        const Sections sections{{"schedules", schedules_.definitions() + patterns_}, {"optimizer", body}};
        const bool counts = needs_.contains("table") || needs_.contains("holding");
        return pythonExport(
            draft_,
            {.oldest = "optax 0.2.5",
             .usage = cat(usage, needs_.contains("schedule_free") ? averageUsage : ""),
             .parts = {counts ? functions_.constants() : "",
                       needs_.contains("table") ? functions_.definitions() : "",
                       needs_.contains("own_rule") ? fillTemplate("optax_rules", {}, needs_) : "",
                       fillTemplate("for_optax", sections, needs_)}},
            functions_);
    }

private:
    std::string optimizerBody() {
        Strings wrappers;
        if (const auto norm = draft_.clipNorm()) {
            wrappers.push_back(
                cat("optax.chain(optax.clip_by_global_norm(", pythonNumber(*norm), "), optimizer)"));
            if (draft_.freezes()) {
                draft_.compromise({"clip_norm", "optax cannot leave frozen groups out of the norm",
                                   "their gradients count toward it"});
            }
        }
        if (draft_.accumulate() > 1) {
            wrappers.push_back(cat("optax.MultiSteps(optimizer, every_k_schedule=", draft_.accumulate(),
                                   ").gradient_transformation()"));
        }
        const auto lead = [&](std::size_t index) {
            return index == wrappers.size() ? "return " : "optimizer = ";
        };
        std::string body;
        if (plan_.groups.size() == 1 && plan_.groups.front().match == Strings{"*"}) {
            body = cat("    ", groupOptimizer(0, lead(0), 1), "\n");
        } else {
            needs_.insert("groups");
            Keywords patterns;
            Keywords optimizers;
            for (std::size_t i = 0; i < plan_.groups.size(); ++i) {
                patterns.emplace_back(plan_.groups[i].name, pythonStrings(plan_.groups[i].match));
                optimizers.emplace_back(plan_.groups[i].name, groupOptimizer(i, "", 2));
            }
            patterns_ = pythonDictionary("PATTERNS = ", patterns) + "\n";
            body = cat("    ", pythonDictionary("optimizers = ", optimizers, 1), "\n    ", lead(0),
                       "optax.partition(optimizers, group_names)\n");
        }
        for (std::size_t i = 0; i < wrappers.size(); ++i) {
            body += cat("    ", lead(i + 1), wrappers[i], "\n");
        }
        return body;
    }

    /// The first step at which the group is updated, and how often from then on.
    std::pair<Step, Step> gateOf(std::size_t index) const {
        const GroupPlan& group = plan_.groups[index];
        const Step every = group.stages.front().optimizer.whole("interval");
        return {stairCount(group.thawsAt + 1, every) * every - 1, every};
    }

    std::string groupOptimizer(std::size_t index, const std::string& lead, std::size_t depth) {
        if (plan_.groups[index].thawsAt == never) {
            return lead + "optax.set_to_zero()";
        }
        const auto [first, every] = gateOf(index);
        const std::vector<Link> links = linksOf(index);
        const std::string chainLead = first > 0 ? "" : lead;
        const std::size_t chainDepth = depth + (first > 0 ? 1 : 0);
        Keywords chained;
        for (const Link& link : links) {
            chained.emplace_back("", links.size() == 1 ? call(link, chainLead, chainDepth)
                                                       : call(link, "", chainDepth + 1));
        }
        std::string code = links.size() == 1 ? chained.front().second
                                             : pythonCall(chainLead + "optax.chain", chained, chainDepth);
        if (first == 0) {
            return code;
        }
        needs_.insert("gated");
        return pythonCall(lead + "gated", {{"", code}, {"first", cat(first)}, {"every", cat(every)}}, depth);
    }

    /// Only the rate takes a schedule by itself, and only in optax's own.
    std::string call(Link link, const std::string& lead, std::size_t depth) {
        if (std::exchange(link.isCautious, false)) {
            needs_.insert({"own_rule", "cautious"});
            return pythonCall(lead + "cautious", {{"", call(link, "", depth + 1)}}, depth);
        }
        const std::string factory = (link.isOwn ? "" : "optax.") + link.factory;
        const bool injects = std::ranges::any_of(link.arguments, [&](const auto& argument) {
            return (link.isOwn || argument.first != "learning_rate") &&
                   argument.second.find("_schedule") != std::string::npos;
        });
        if (!injects) {
            return pythonCall(lead + factory, link.arguments, depth);
        }
        needs_.insert("injected");
        Keywords arguments = link.arguments;
        arguments.emplace(arguments.begin(), "", factory);
        return pythonCall(lead + "injected", arguments, depth);
    }

    std::string valueOf(std::size_t index, Channel channel) {
        const PlannedCurve& curve = *plan_.curve(index, channel);
        const double scale = plan_.groups[index].scale(channel);
        if (!varies(curve.curve)) {
            return pythonNumber(curve.curve.at(0) * scale);
        }
        const std::string name = schedules_.nameOf(curve, scale);
        const auto [first, every] = gateOf(index);
        return first > 0 ? cat("at_updates(", name, ", ", first, ", ", every, ")") : name;
    }

    std::vector<Link> linksOf(std::size_t index) {
        const Spec& spec = plan_.groups[index].stages.front().optimizer;
        const bool decoupled = spec.flag("decoupled");
        const bool decays = plan_.curve(index, Channel::WeightDecay)->curve.peak() > 0;
        const Keywords::value_type rate{"learning_rate", valueOf(index, Channel::Lr)};
        std::vector<Link> links = directionOf(index, spec);
        Link decay{"add_decayed_weights", {{"weight_decay", valueOf(index, Channel::WeightDecay)}}};
        if (decays && plan_.groups[index].sparesNorms) {
            needs_.insert("spare_norms");
            decay.arguments.emplace_back("mask", "matrices");
        }
        if (isCautious(spec)) {
            links.front().isCautious = true;
        }
        // Where optax has a name for the whole chain, that is what people know.
        const std::string sole = links.size() == 1 && !isCautious(spec) ? links.front().factory : "";
        if (!optimizerKind(spec).traits.ownDecay.empty()) {
            Keywords& arguments = links.front().arguments;
            arguments.insert(arguments.begin(), rate);
            std::ranges::copy(decoupled ? decay.arguments : Keywords{{"weight_decay", "0.0"}},
                              std::back_inserter(arguments));
        } else if (sole == "scale_by_adam" || sole == "scale_by_lion") {
            Link& whole = links.front();
            const bool takesDecay = decays && decoupled;
            whole.factory = sole == "scale_by_lion" ? "lion" : (takesDecay ? "adamw" : "adam");
            whole.arguments.insert(whole.arguments.begin(), rate);
            if (whole.factory != "adam") {
                std::ranges::copy(takesDecay ? decay.arguments : Keywords{{"weight_decay", "0.0"}},
                                  std::back_inserter(whole.arguments));
            }
        } else if (spec.kind().name == "sgd" && !(decays && decoupled)) {
            Keywords arguments{rate};
            for (const auto& [name, value] : links.empty() ? Keywords{} : links.front().arguments) {
                arguments.emplace_back(name == "decay" ? "momentum" : name, value);
            }
            links = {{"sgd", arguments}};
        } else {
            if (decays && decoupled) {
                links.push_back(decay);
            }
            links.push_back({"scale_by_learning_rate", {rate}});
        }
        if (decays && !decoupled) {
            links.insert(links.begin(), decay);
        }
        return links;
    }

    /// What turns the gradient into the direction of the step.
    std::vector<Link> directionOf(std::size_t index, const Spec& spec) {
        const std::string& kind = spec.kind().name;
        const std::string path = optimizerPath(plan_.project, index, 0);
        const auto option = [&](const char* name) {
            return Keywords::value_type{name, pythonValue({}, *spec.find(name))};
        };
        if (kind == "sgd" || kind == "rmsprop") {
            return withMomentum(index, spec, path);
        }
        if (kind == "adagrad") {
            // Its epsilon is under the root.
            const double eps = roundToDigits(spec.number("eps") * spec.number("eps"), 12);
            return {{"scale_by_rss", {option("initial_accumulator_value"), {"eps", pythonNumber(eps)}}}};
        }
        if (kind == "adadelta") {
            return {{"scale_by_adadelta", {{"rho", valueOf(index, Channel::Beta2)}, option("eps")}}};
        }
        for (const char* rule : {"schedule_free", "prodigy", "adafactor", "ademamix", "lamb", "soap"}) {
            if (kind.starts_with(rule)) {
                return {ownRule(index, spec, rule)};
            }
        }
        const Strings withBetas{"adam", "adamw", "adamax", "nadam", "radam", "lion"};
        if (std::ranges::count(withBetas, kind) == 0) {
            throw ExportRefusal(path, cat("optax has nothing that gives lrlab's ", kind));
        }
        Link link{"scale_by_" + (kind == "adamw" || kind == "nadam" ? "adam" : kind),
                  {{"b1", valueOf(index, Channel::Momentum)}, {"b2", valueOf(index, Channel::Beta2)}}};
        if (spec.find("eps")) {
            link.arguments.push_back(option("eps"));
        }
        if (kind == "nadam") {
            link.arguments.emplace_back("nesterov", "True");
            draft_.compromise(
                {path, "optax's nadam does not warm up its momentum", "that warm-up is left out"});
        } else if (kind == "radam") {
            draft_.notice("optax's radam adds eps after its bias correction, and PyTorch's before");
        } else if (spec.find("amsgrad") && spec.flag("amsgrad")) {
            link.factory = "scale_by_amsgrad";
            draft_.compromise({path + ".amsgrad",
                               "optax's amsgrad takes its maximum after the bias correction",
                               "its steps are shorter than the design's"});
        }
        return {link};
    }

    Link ownRule(std::size_t index, const Spec& spec, const std::string& rule) {
        needs_.insert({"own_rule", rule});
        Link link{rule, {{"b1", valueOf(index, Channel::Momentum)}}, true};
        if (optimizerKind(spec).traits.beta2) {
            link.arguments.emplace_back("b2", valueOf(index, Channel::Beta2));
        }
        for (const Field& field : spec.kind().fields) {
            if (const Value* value = spec.find(field.name);
                value && !isSharedOptimizerField(field) && field.name != "cautious") {
                link.arguments.emplace_back(field.name, pythonValue(field, *value));
            }
        }
        const bool pools = rule == "prodigy" || (rule == "lamb" && spec.number("max_grad_norm") > 0);
        if (pools && !pooling_.insert(rule).second) {
            draft_.compromise(
                {optimizerPath(plan_.project, index, 0),
                 cat("optax updates each group apart, and ", spec.kind().label, " takes sums over them all"),
                 "each group has its own sums"});
        }
        return link;
    }

    std::vector<Link> withMomentum(std::size_t index, const Spec& spec, const std::string& path) {
        std::vector<Link> links;
        if (spec.kind().name == "rmsprop") {
            links.push_back({spec.flag("centered") ? "scale_by_stddev" : "scale_by_rms",
                             {{"decay", valueOf(index, Channel::Beta2)},
                              {"eps", pythonNumber(spec.number("eps"))},
                              {"eps_in_sqrt", "False"}}});
        }
        const Curve& momentum = plan_.curve(index, Channel::Momentum)->curve;
        if (momentum.peak() == 0) {
            return links;
        }
        links.push_back({"trace", {{"decay", valueOf(index, Channel::Momentum)}}});
        if (spec.find("nesterov") && spec.flag("nesterov")) {
            links.back().arguments.emplace_back("nesterov", "True");
        }
        if (spec.find("dampening") && spec.number("dampening") != 0) {
            draft_.compromise({path + ".dampening", "optax's sgd has no dampening", "it is left out"});
        }
        if (momentum.at(momentum.lowestStep()) == 0) {
            draft_.notice("where momentum is 0, optax restarts its velocity from the gradient, and PyTorch "
                          "leaves it alone");
        }
        return links;
    }

    Draft& draft_;
    const Plan& plan_;
    Conditions needs_;
    CurveFunctions functions_;
    OptaxSchedules schedules_;
    std::string patterns_;
    /// The rules that an earlier group has, of those that take sums over all groups.
    std::set<std::string> pooling_;
};

Export prepare(Draft& draft) {
    draft.averaging = "keep one in your loop, with optax.incremental_update(params, average, 1 - decay)";
    dropSwitches(draft, "optax");
    dropIntervals(draft, "optax", true);
    return Exporter(draft).file();
}

} // namespace optax_target

const ExportTarget& optaxTarget() {
    using namespace optax_target;
    static const ExportTarget target{{.name = "optax",
                                      .label = "optax code",
                                      .help = "An optimizer for JAX, with schedules that work under jit."},
                                     prepare,
                                     {"keras", "pytorch", "transformers", "json"}};
    return target;
}

} // namespace lrlab
