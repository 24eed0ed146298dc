#pragma once

#include "core/export/export_target.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace lrlab::ui {

/// Previews an export of the plan, and copies or saves it.
class ExportDialog : public QDialog {
public:
    /// `projectPath` is empty for a project that has no file.
    ExportDialog(PlanPtr plan, QString projectPath, QWidget* parent = nullptr);
    ~ExportDialog() override;

    void done(int result) override;

private:
    const ExportTarget& target() const;
    void showPreview();
    void copy();
    void save();
    void report(const char* role, const QString& text);

    PlanPtr plan_;
    QString projectPath_;
    QComboBox* targets_;
    QLabel* help_;
    QPlainTextEdit* preview_;
    QLabel* outcome_;
    QPushButton* save_;
    QPushButton* copy_;
    bool saving_ = false;
};

} // namespace lrlab::ui
