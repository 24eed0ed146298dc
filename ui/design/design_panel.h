#pragma once

#include "ui/document/document.h"

#include <QScrollArea>

namespace lrlab::ui {

class Form;
class TaskSetup;

/// The left-hand column: task, optimizer and curves as fields.
class DesignPanel : public QScrollArea {
public:
    DesignPanel(Document& document, TaskSetup& setup, QWidget* parent = nullptr);

    Form& form() const { return *form_; }

private:
    void refresh();

    Document& document_;
    TaskSetup& setup_;
    Form* form_;
    bool everything_ = false;
    bool optimizerOptions_ = false;
};

} // namespace lrlab::ui
