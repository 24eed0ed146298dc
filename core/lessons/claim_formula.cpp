#include "core/lessons/claim_formula.h"

#include "core/base/input_error.h"
#include "core/landscape/race.h"
#include "core/schema/field_text.h"

#include <span>

namespace lrlab {
namespace {

Project projectNamed(const std::string& name, const Scene& scene) {
    std::vector<NamedProject> all = scene.runs;
    for (std::size_t racer = 0; racer < scene.project.race.size(); ++racer) {
        all.push_back({racerName(scene.project, racer), racerProject(scene.project, racer)});
    }
    Strings names;
    for (const NamedProject& named : all) {
        if (join(split(named.name, ","), ", ") == name) {
            return named.project;
        }
        names.push_back(named.name);
    }
    throw InputError("", unknownName("racer or run", name, names));
}

/// From such as `Adam, lr=0.1`. With no name it is the scene's own design.
PlanPtr subjectOf(std::string_view text, const Scene& scene) {
    const Strings parts = split(text, ",");
    const auto settings = std::ranges::find_if(
        parts, [](const std::string& part) { return part.find('=') != std::string::npos; });
    Project project = settings == parts.begin() ? racerProject(scene.project, leadOf(scene.project))
                                                : projectNamed(join({parts.begin(), settings}, ", "), scene);
    for (const std::string_view setting : std::span(settings, parts.end())) {
        const PlanPtr plan = makePlan(project);
        const std::size_t sign = setting.find('=');
        const std::string name(trim(setting.substr(0, sign)));
        const std::string_view value = setting.substr(sign + 1);
        if (const Field* field = project.model->kind().findField(name)) {
            project.model = withFieldText(*project.model, *field, value);
        } else {
            const Variable variable = findVariable(*plan, name);
            project = variable.set(*plan, typedValue(variable, *plan, value));
        }
    }
    return makePlan(project);
}

void checkReach(const Term& term, Step steps) {
    const bool onSurface = isSurface(term.project.model);
    if (onSurface && (steps > longestPath || term.project.model->find("weights"))) {
        throw InputError("", cat("a race is followed from its start, with no weights, for at most ",
                                 grouped(longestPath), " steps"));
    }
    const Field step{.type = FieldType::Whole, .bounds = Bounds::between(0, static_cast<double>(steps))};
    for (const double argument : term.measure->takesSteps ? term.arguments : Numbers()) {
        checkValue(step, argument, "step");
    }
}

Term parseTerm(const std::string& text, const Scene& scene) {
    const std::size_t colon = text.rfind(':');
    const PlanPtr subject = subjectOf(text.substr(0, colon == std::string::npos ? 0 : colon), scene);
    Term term{text, subject->project};
    const Strings words = split(text.substr(colon + 1), " \n");
    const std::string name = words.empty() ? "" : words.front();
    const auto found = std::ranges::find(measures(), name, &Measure::name);
    if (found == measures().end()) {
        Strings names;
        std::ranges::transform(measures(), std::back_inserter(names), &Measure::name);
        throw InputError("", unknownName("measure", name, names));
    }
    term.measure = &*found;
    for (const std::string& word : std::span(words).subspan(1)) {
        term.arguments.push_back(typedNumber(word, {}));
    }
    if (term.arguments.size() < found->fewest || term.arguments.size() > found->most) {
        throw InputError("", cat(name, " takes ", found->fewest, " to ", found->most, " numbers, got ",
                                 term.arguments.size()));
    }
    if (const bool onSurface = isSurface(term.project.model);
        found->needs == (onSurface ? Measure::Needs::Data : Measure::Needs::Surface)) {
        throw InputError("", cat(onSurface ? "a surface" : "a network", " has no ", name));
    }
    checkReach(term, subject->timeline.steps);
    return term;
}

} // namespace

ClaimFormula parseClaimFormula(const std::string& text, const Scene& scene) {
    ClaimFormula formula;
    Strings names;
    std::string plain = replaceAll(text, "\n", " ");
    for (std::size_t open = plain.find('['); open != std::string::npos; open = plain.find('[')) {
        const std::size_t close = plain.find(']', open);
        if (close == std::string::npos) {
            throw InputError("", cat("a [ is not closed, at character ", open + 1));
        }
        const std::string inside = plain.substr(open + 1, close - open - 1);
        formula.terms.push_back(concerning("[" + inside + "]", [&] { return parseTerm(inside, scene); }));
        // As long as the term, so that a fault's place stays right.
        std::string name = names.emplace_back(cat("_", names.size()));
        name.resize(std::max(name.size(), close - open + 1), ' ');
        plain.replace(open, close - open + 1, name);
    }
    if (names.empty()) {
        throw InputError("", "it measures nothing; expected a term such as [loss]");
    }
    formula.expression = parseFormula(plain, names);
    return formula;
}

} // namespace lrlab
