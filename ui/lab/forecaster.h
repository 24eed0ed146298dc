#pragma once

#include "core/forecast/predictor.h"
#include "core/lab/run_list.h"

#include <QElapsedTimer>
#include <QTimer>

#include <future>

namespace lrlab::ui {

/// Keeps the law fitted to the runs that are ticked for it, on a thread, and forecasts the design on screen.
class Forecaster : public QObject {
    Q_OBJECT
public:
    struct Forecast {
        /// Null when there is none.
        ResultPtr result;
        /// Why not, once runs are ticked and have been fitted.
        std::string refusal;
        Strings notices;
    };

    explicit Forecaster(const RunList& runs);

    /// To be called when the runs or the design may have changed.
    void follow();
    /// A fit is under way, or is due.
    bool isFitting() const { return tick_.isActive(); }
    /// Null when there is no fit.
    const Predictor* predictor() const { return predictor_.get(); }
    /// It is worked out when it is first asked for after an edit.
    const Forecast& forecast() const;

signals:
    /// The fit has, and not just the design.
    void changed();

private:
    /// What a fit is made from.
    struct Sources {
        std::vector<int> numbers;
        /// How far each has come.
        std::vector<Step> extents;
        /// The design's, which logs are taken to have had.
        std::optional<Spec> decay;

        bool operator==(const Sources&) const = default;
    };

    Sources sourcesNow() const;
    void beginFit();
    void takeFit();

    const RunList& runs_;
    Sources fitted_;
    std::future<PredictorPtr> fit_;
    QTimer tick_;
    QElapsedTimer sinceBegun_;
    PredictorPtr predictor_;
    std::string refusal_;
    mutable PlanPtr forecastDesign_;
    mutable Forecast forecast_;
};

/// The current run changes at each edit, and a forecast would only teach itself.
inline bool canTeach(const RunEntry& entry) { return !entry.current && !entry.result->forecast; }

} // namespace lrlab::ui
