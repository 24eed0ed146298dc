#pragma once

#include "ui/document/document.h"

#include <QTreeWidget>

namespace lrlab::ui {

/// Under the groups, the parameters with `requires_grad` off. It is one folded row, and hidden when there are
/// none.
class FixedList : public QTreeWidget {
    Q_OBJECT
public:
    explicit FixedList(const Document& document, QWidget* parent = nullptr);

signals:
    void heightChanged();

private:
    void follow();
    void fit();

    const Document& document_;
    std::vector<TensorInfo> shown_;
};

} // namespace lrlab::ui
