#pragma once

#include "core/base/long_work.h"

#include <QPointer>
#include <QProgressDialog>

namespace lrlab::ui {

/// Shows long work on the windows' thread in a dialog with a Stop button. One serves all windows.
class WorkDialog final : public WorkDisplay {
public:
    bool show(const std::string& activity, double share) override;
    void hide() override;

private:
    QPointer<QProgressDialog> dialog_;
};

} // namespace lrlab::ui
