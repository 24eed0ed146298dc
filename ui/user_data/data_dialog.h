#pragma once

#include "ui/lab/lab.h"

#include <QDialog>

class QLabel;
class QProgressBar;

namespace lrlab::ui {

class DataPreview;
class Form;
struct FormRow;

/// The user's own data: where it is, how the engine reads it, and the settings that correct that.
class DataDialog : public QDialog {
    Q_OBJECT
public:
    /// May throw an InputError, which the dialog shows.
    using Use = std::function<void(const Spec& data, const DataInfo&)>;

    /// `data` may lack its path.
    static void open(Lab& lab, const Spec& data, Use use, QWidget* parent);

    void reject() override;

private:
    DataDialog(Lab& lab, const Spec& data, Use use, QWidget* parent);
    QWidget* makeReadingSide();
    void refresh();
    FormRow targetRow(FormRow typed);
    void browse(bool folder);
    void setPath(const QString& path);
    void setColumn(const QString& column, const QString& use);
    void read(const Spec& data);
    void cancelReading();
    void collect();
    void report(const char* role, const QString& text);

    Lab& lab_;
    Spec data_;
    Use use_;
    DescribeRequestPtr request_;
    /// Of the spec as it is now; else null.
    std::shared_ptr<const Inspection> inspection_;
    /// Of the table that was last read, to choose the target from.
    Strings columns_;
    bool everything_ = false;
    Form* form_;
    DataPreview* preview_;
    QLabel* state_;
    QProgressBar* progress_;
    QPushButton* stop_;
    QPushButton* again_;
    QPushButton* accept_;
};

} // namespace lrlab::ui
