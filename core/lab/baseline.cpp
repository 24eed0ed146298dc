#include "core/lab/baseline.h"

#include "core/analysis/seed_results.h"

#include <algorithm>

namespace lrlab {
namespace {

bool isMeasured(const RunEntry& entry) { return entry.visible && !entry.result->forecast; }

/// The design's run, or with that out of sight the newest.
const RunEntry* subjectIn(const RunList& runs) {
    const RunEntry* own = runs.entry(runs.runOfDesign());
    const auto newest = std::ranges::find_if(runs, isMeasured);
    if (own && own->visible) {
        return own;
    }
    return newest == runs.end() ? nullptr : &*newest;
}

Baseline asBaseline(const RunEntry& entry) { return {entry, entry.seeds(), entry.number}; }

std::optional<Baseline> usualBaseline(const RunList& runs, const RunEntry& subject) {
    const auto newest = [&](const auto& suits) -> std::optional<Baseline> {
        const auto found = std::ranges::find_if(runs, [&](const RunEntry& entry) {
            return isMeasured(entry) && &entry != &subject && entry.result->steps() > 0 && suits(entry);
        });
        return found == runs.end() ? std::nullopt : std::optional(asBaseline(*found));
    };
    if (std::optional<Baseline> pinned = newest([](const RunEntry& entry) { return entry.pinned; })) {
        return pinned;
    }
    if (const std::optional<ShownRun>& before = subject.beforeEdit) {
        return Baseline{*before, {before->result}};
    }
    // Each press of Train leaves the design before it as a card. Forks and a lesson's runs are no edits.
    if (auto earlier = newest([&](const RunEntry& entry) {
            return entry.number < subject.number && !entry.queued && !entry.log == !subject.log;
        })) {
        return earlier;
    }
    const bool isTrunk = newest([](const RunEntry& entry) { return entry.forkedAt > 0; }).has_value();
    return isTrunk ? std::optional(asBaseline(subject)) : std::nullopt;
}

/// From the two designs' own seeds, or else from those of the run that has most.
std::optional<double> noiseOf(const RunList& runs, const RunEntry& subject, const Spread& own,
                              const Spread& other) {
    if (const std::optional<double> noise = noiseBetween(own, other)) {
        return noise;
    }
    Spread known;
    for (const RunEntry& entry : runs) {
        const Spread spread = resultsOf(entry.seeds()).loss;
        known = spread.count > known.count && comparable(*entry.result, *subject.result) ? spread : known;
    }
    return noiseBetweenRunsLike(known);
}

} // namespace

std::string Baseline::name() const { return number == 0 ? "before the edit" : cat("#", number); }

bool isMeasuredFrom(const RunEntry& entry, const Baseline& baseline) {
    return isMeasured(entry) && !baseline.run.result->forecast && entry.number != baseline.number &&
           comparable(*entry.result, *baseline.run.result);
}

std::optional<Baseline> baselineOf(const RunList& runs) {
    const RunEntry* subject = subjectIn(runs);
    const auto serves = [&](const Baseline& baseline) {
        return std::ranges::any_of(runs,
                                   [&](const RunEntry& entry) { return isMeasuredFrom(entry, baseline); });
    };
    if (const RunEntry* chosen = runs.chosenBaseline(); chosen && serves(asBaseline(*chosen))) {
        return asBaseline(*chosen);
    }
    std::optional<Baseline> usual = subject ? usualBaseline(runs, *subject) : std::nullopt;
    return usual && serves(*usual) ? usual : std::nullopt;
}

std::string effectText(const RunList& runs) {
    const RunEntry* own = runs.entry(runs.runOfDesign());
    const std::optional<Baseline> baseline = baselineOf(runs);
    if (!own || !baseline || !isMeasuredFrom(*own, *baseline)) {
        return {};
    }
    const ResultPtr& result = own->settled().result;
    const Spread now = resultsOf(result == own->result ? own->seeds() : std::vector{result}).loss;
    const Spread before = resultsOf(baseline->seeds).loss;
    if (now.count == 0) {
        return result->isComplete() ? "it diverges" : (result->done() ? "" : "retraining…");
    }
    std::string text = cat(result->has(metric::validationLoss)
                               ? (result->averageIsBetter() ? "val loss of the average " : "val loss ")
                               : "loss ",
                           lossText(now.mean));
    if (before.count == 0) {
        return text;
    }
    const double change = now.mean - before.mean;
    text += cat(change == 0 ? ", the same as "
                            : cat(change < 0 ? ", −" : ", +", gapText(std::abs(change), 2), " from "),
                baseline->name());
    if (const std::optional<double> noise = noiseOf(runs, *own, now, before); noise && change != 0) {
        text += cat("\n", std::abs(change) > *noise ? "beyond" : "within", " the seeds' spread of ",
                    gapText(*noise, 2));
    }
    return text;
}

} // namespace lrlab
