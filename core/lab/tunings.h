#pragma once

#include "core/lab/engine_access.h"
#include "core/tuning/tuning.h"

namespace lrlab {

/// The project's tunings, of which one is shown. Only that one runs.
class Tunings {
public:
    /// By their numbers, which rise in the order that they were made in.
    using All = std::map<int, std::shared_ptr<Tuning>>;

    Tunings(LabHost& host, WorkList& work, EngineAccess& engines)
        : host_(host), work_(work), engines_(engines) {}

    /// Starts one and shows it. Throws as `Tuning` does.
    void start(const PlanPtr& plan, const TuneOptions& options);
    /// Throws an InputError when its data or first weights have changed.
    void continueShown();
    void stopShown();
    void removeShown();
    void show(int number);
    /// Shows one that was stored, and returns its number.
    int add(std::shared_ptr<Tuning> tuning);
    void clear();

    const All& all() const { return all_; }
    /// Whether the project's optimizers, curves and groups are those of a candidate of the shown one.
    bool hasTried(const Project& project) const;
    /// 0 and null for none.
    int shownNumber() const { return shown_; }
    const Tuning* shown() const { return shown_ == 0 ? nullptr : all_.at(shown_).get(); }

private:
    void abandonShown();

    LabHost& host_;
    WorkList& work_;
    EngineAccess& engines_;
    All all_;
    int shown_ = 0;
    int lastNumber_ = 0;
};

} // namespace lrlab
