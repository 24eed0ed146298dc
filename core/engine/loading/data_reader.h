#pragma once

#include "core/engine/block.h"
#include "core/engine/dataset.h"

#include <atomic>
#include <future>

namespace lrlab {

/// One pass over the user's files, on a thread of its own: to inspect them, or to load their rows.
class Reading {
public:
    Reading(Spec rows, std::shared_ptr<const Inspection> inspection)
        : rows_(std::move(rows)), loads_(inspection != nullptr), inspection_(std::move(inspection)) {}
    /// Stops the thread and waits for it.
    ~Reading() { stopped_ = true; }

    double share() const { return share_; }
    bool done() const { return !thread_.valid(); }
    bool loads() const { return loads_; }
    /// For one that is done. Both throw its failure, if it had one.
    const std::shared_ptr<const Inspection>& inspection() const;
    const Dataset& dataset() const;

private:
    friend class DataReader;

    void read();
    /// Waits for the thread and takes what it read to the device.
    void finish(c10::Device device);

    const Spec rows_;
    const bool loads_;
    std::shared_ptr<const Inspection> inspection_;
    std::optional<ReadyRows> ready_;
    std::optional<Dataset> dataset_;
    std::exception_ptr failure_;
    Clock::time_point lastWanted_ = Clock::now();
    std::atomic<double> share_ = 0;
    std::atomic<bool> stopped_ = false;
    /// Last, so that the thread has ended before the rest is destroyed.
    std::future<void> thread_;
};

/// A reading goes on for as long as one of these points to it.
using ReadingPtr = std::shared_ptr<const Reading>;

/// Gets the engine its data. The last data set stays loaded; a run shares its tensors, and so keeps them when
/// another is loaded.
class DataReader {
public:
    /// Before it loads a data set it drops the last, and calls `makeRoom` for others to do the same.
    DataReader(c10::Device device, std::function<void()> makeRoom)
        : device_(device), makeRoom_(std::move(makeRoom)) {}

    /// Built-in data, which is quick to load.
    const Dataset& loadNow(const Spec& data, const DataInfo& info);

    /// Those who ask for the same share a reading. One of data that is loaded already is done at once.
    ReadingPtr inspect(const Spec& data);
    ReadingPtr load(const Spec& data, const std::shared_ptr<const Inspection>& inspection);

    /// Finishes the readings whose threads have ended, after waiting up to `patience` for the newest, and
    /// stops those that are no longer wanted.
    void tend(Clock::duration patience);
    bool busy() const { return !underWay_.empty(); }

private:
    ReadingPtr begin(const Spec& rows, const std::shared_ptr<const Inspection>& inspection);
    void dropLoaded();

    c10::Device device_;
    std::function<void()> makeRoom_;
    std::shared_ptr<Reading> loaded_;
    std::vector<std::shared_ptr<Reading>> underWay_;
};

} // namespace lrlab
