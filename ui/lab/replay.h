#pragma once

#include "ui/lab/lab.h"
#include "ui/lab/playhead.h"

namespace lrlab::ui {

/// Goes through a run that has ended again, as slowly as someone explaining it wants. It trains nothing.
/// Its steps are the design's.
class Replay : public Playhead {
public:
    /// It ends by itself when its run is hidden or replaced, or another starts.
    explicit Replay(const Lab& lab, QObject* parent = nullptr);

    static bool canReplay(const RunEntry& entry);
    void begin(const RunEntry& entry);
    void end();

    /// Null while there is no replay.
    const RunEntry* entry() const;

private:
    const Lab& lab_;
    std::weak_ptr<const RunResult> result_;
    /// The run that was newest when it began.
    RunId newest_ = 0;
};

} // namespace lrlab::ui
