#pragma once

#include "ui/lab/lab.h"

#include <QUndoCommand>

namespace lrlab::ui {

/// Takes kept runs out of the list, and holds them for an undo.
class RunRemoval : public QUndoCommand {
public:
    RunRemoval(Lab& lab, const std::vector<int>& numbers) : lab_(lab) {
        setText(numbers.size() == 1 ? QObject::tr("Remove Run #%1").arg(numbers.front())
                                    : QObject::tr("Remove %1 Runs").arg(numbers.size()));
        for (const int number : numbers) {
            runs_.push_back(lab.runs().entry(number)->result);
        }
    }

    void redo() override {
        for (const ResultPtr& run : runs_) {
            if (const auto listed = std::ranges::find(lab_.runs(), run, &RunEntry::result);
                listed != lab_.runs().end()) {
                removed_.push_back(lab_.runs().remove(listed->number));
            }
        }
    }
    void undo() override { lab_.runs().insert(std::exchange(removed_, {})); }

private:
    Lab& lab_;
    std::vector<ResultPtr> runs_;
    std::vector<RunEntry> removed_;
};

} // namespace lrlab::ui
