#include "ui/lab/forecaster.h"

#include "core/base/cause.h"
#include "core/base/input_error.h"
#include "core/forecast/design_forecast.h"
#include "core/project/edits.h"

namespace lrlab::ui {

using namespace std::chrono_literals;

Forecaster::Forecaster(const RunList& runs) : runs_(runs) {
    tick_.setInterval(15ms);
    connect(&tick_, &QTimer::timeout, this, [this] {
        if (fit_.valid() && fit_.wait_for(0ms) == std::future_status::ready) {
            takeFit();
        }
        follow();
    });
}

Forecaster::Sources Forecaster::sourcesNow() const {
    Sources sources;
    for (const RunEntry& entry : runs_) {
        if (!entry.teaches || !canTeach(entry)) {
            continue;
        }
        const RunResult& result = *entry.result;
        sources.numbers.push_back(entry.number);
        sources.extents.insert(
            sources.extents.end(),
            {result.id, result.steps(), result.series(metric::validationLoss).size(), result.done() ? 1 : 0});
        const Plan& design = *runs_.design();
        if (const PlannedCurve* decay = design.curve(fastestGroup(design), Channel::WeightDecay);
            decay && !result.plan) {
            sources.decay = decay->spec;
        }
    }
    return sources;
}

void Forecaster::follow() {
    constexpr qint64 betweenRefits = 1000;
    if (fit_.valid()) {
        return;
    }
    const Sources now = sourcesNow();
    if (now == fitted_) {
        tick_.stop();
        return;
    }
    tick_.start();
    // A run that is training has news all the time.
    if (now.numbers != fitted_.numbers || sinceBegun_.elapsed() > betweenRefits) {
        fitted_ = now;
        beginFit();
    }
}

void Forecaster::beginFit() {
    sinceBegun_.start();
    // Here, since results grow on this thread.
    std::vector<SeenRun> seen;
    for (const int number : fitted_.numbers) {
        const RunEntry& entry = *runs_.entry(number);
        const std::string name = cat("#", number);
        seen.push_back(entry.log ? seenRunOf(*entry.log, *runs_.design(), name)
                                 : seenRunOf(*entry.result, *runs_.design(), name));
        seen.back().number = number;
    }
    std::ranges::reverse(seen);
    fit_ = std::async(std::launch::async, [runs = std::move(seen)]() mutable {
        return runs.empty() ? nullptr : std::make_shared<const Predictor>(std::move(runs));
    });
}

void Forecaster::takeFit() {
    try {
        predictor_ = fit_.get();
        refusal_.clear();
    } catch (const std::exception& error) {
        predictor_.reset();
        refusal_ = causeOf(error);
    }
    forecastDesign_.reset();
    follow();
    emit changed();
}

const Forecaster::Forecast& Forecaster::forecast() const {
    if (std::exchange(forecastDesign_, runs_.design()) == runs_.design()) {
        return forecast_;
    }
    forecast_ = {.refusal = refusal_};
    try {
        if (predictor_) {
            auto [result, notices] = forecastOf(*predictor_, *forecastDesign_);
            forecast_ = {.result = std::move(result), .notices = std::move(notices)};
        }
    } catch (const InputError& error) {
        forecast_.refusal = error.what();
    }
    return forecast_;
}

} // namespace lrlab::ui
