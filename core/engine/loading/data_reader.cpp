#include "core/engine/loading/data_reader.h"

#include "core/base/input_error.h"
#include "core/data/inspection.h"
#include "core/data/own_data.h"

namespace lrlab {
namespace {

/// An edit cancels one run and starts the next, which should not have to begin the reading again.
constexpr std::chrono::milliseconds grace{200};

} // namespace

const std::shared_ptr<const Inspection>& Reading::inspection() const {
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    return inspection_;
}

const Dataset& Reading::dataset() const {
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    return dataset_.value();
}

void Reading::read() {
    const Watch watch = [this](double share) {
        if (stopped_) {
            throw std::runtime_error("the reading was cancelled");
        }
        share_ = share;
    };
    if (loads_) {
        ready_ = readRows(rows_, inspection_->info, watch);
    } else {
        inspection_ = under("data", [&] { return inspectionOf(rows_, watch); });
    }
}

void Reading::finish(c10::Device device) {
    try {
        thread_.get();
        if (loads_ && !stopped_) {
            dataset_.emplace(std::move(*ready_), inspection_->info, device);
        }
    } catch (const std::exception&) {
        failure_ = std::current_exception();
    }
}

const Dataset& DataReader::loadNow(const Spec& data, const DataInfo& info) {
    if (!loaded_ || loaded_->rows_ != rowsOf(data)) {
        dropLoaded();
        auto reading = std::make_shared<Reading>(rowsOf(data), nullptr);
        reading->dataset_.emplace(readRows(data, info), info, device_);
        loaded_ = std::move(reading);
    }
    return loaded_->dataset();
}

ReadingPtr DataReader::inspect(const Spec& data) {
    // One that has ended is not to be shared, since the files may have changed after it.
    tend(Clock::duration::zero());
    return begin(rowsOf(data), nullptr);
}

ReadingPtr DataReader::load(const Spec& data, const std::shared_ptr<const Inspection>& inspection) {
    // Other rows, and files that have changed, have another inspection.
    if (loaded_ && loaded_->inspection_ == inspection) {
        return loaded_;
    }
    return begin(rowsOf(data), inspection);
}

ReadingPtr DataReader::begin(const Spec& rows, const std::shared_ptr<const Inspection>& inspection) {
    for (const auto& reading : underWay_) {
        const bool same =
            reading->loads_ ? reading->inspection_ == inspection : !inspection && reading->rows_ == rows;
        if (same && !reading->stopped_) {
            reading->lastWanted_ = Clock::now();
            return reading;
        }
    }
    if (inspection) {
        dropLoaded();
    }
    auto reading = std::make_shared<Reading>(rows, inspection);
    reading->thread_ = std::async(std::launch::async, &Reading::read, reading.get());
    return underWay_.emplace_back(std::move(reading));
}

void DataReader::dropLoaded() {
    loaded_.reset();
    makeRoom_();
}

void DataReader::tend(Clock::duration patience) {
    if (!busy()) {
        return;
    }
    underWay_.back()->thread_.wait_for(patience);
    const auto now = Clock::now();
    for (const auto& reading : underWay_) {
        if (reading.use_count() > 1) {
            reading->lastWanted_ = now;
        } else if (now - reading->lastWanted_ > grace) {
            reading->stopped_ = true;
        }
        if (reading->thread_.wait_for(Clock::duration::zero()) == std::future_status::ready) {
            reading->finish(device_);
            loaded_ = reading->dataset_ ? reading : loaded_;
        }
    }
    std::erase_if(underWay_, std::mem_fn(&Reading::done));
}

} // namespace lrlab
