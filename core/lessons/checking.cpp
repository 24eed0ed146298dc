#include "core/lessons/checking.h"

#include "core/analysis/smoothing.h"
#include "core/base/files.h"
#include "core/lessons/claim_formula.h"
#include "core/project/project_file.h"

namespace lrlab {
namespace {

bool isNoisy(const Term& term) { return dependsOnSeed(*makePlan(term.project)->task); }

class Checker {
public:
    Checker(const Lesson& lesson, const Conductor& engine) : engine_(engine) {
        if (lesson.pretraining) {
            writeFile(weights(), evidenceOf(*lesson.pretraining).run().weights);
        }
    }

    Verdict check(const Claim& claim, const Scene& scene) {
        const ClaimFormula formula = parseClaimFormula(claim.holds, withPretrained(scene, weights()));
        Verdict verdict{.claim = claim, .holds = true};
        const Step seeds = std::ranges::any_of(formula.terms, isNoisy) ? claimSeeds : 1;
        for (const Term& term : formula.terms) {
            Numbers& values = verdict.terms.emplace_back(term.text, Numbers()).second;
            const PlanPtr plan = makePlan(term.project);
            for (Step later = 0; later < seeds; ++later) {
                const Project seeded = withSeed(term.project, laterSeed(*plan, later));
                values.push_back(term.measure->read(evidenceOf(seeded), term.arguments));
            }
        }
        for (Step seed = 0; seed < seeds; ++seed) {
            Numbers variables;
            for (const auto& [text, values] : verdict.terms) {
                variables.push_back(claim.onAverage ? mean(values) : values[seed]);
            }
            verdict.holds &= formula.expression.evaluate(variables) == 1 &&
                             std::ranges::none_of(variables, [](double value) { return std::isnan(value); });
        }
        return verdict;
    }

private:
    std::filesystem::path weights() const { return folder_.path() / "pretrained.safetensors"; }

    Evidence& evidenceOf(const Project& project) {
        return known_.try_emplace(projectText(project), makePlan(project), engine_).first->second;
    }

    const Conductor& engine_;
    TemporaryFolder folder_;
    std::map<std::string, Evidence> known_;
};

} // namespace

void checkLesson(const Lesson& lesson, const Conductor& engine,
                 const std::function<void(const Verdict&)>& report) {
    Checker checker(lesson, engine);
    for (std::size_t page = 0; page < lesson.pages.size(); ++page) {
        const LessonPage& at = lesson.pages[page];
        for (const Passage& passage : {at.opening, at.result.value_or(Passage())}) {
            for (const Claim& claim : passage.claims) {
                Verdict verdict = checker.check(claim, passage.scene);
                verdict.page = page;
                report(verdict);
            }
        }
    }
}

} // namespace lrlab
