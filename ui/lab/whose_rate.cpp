#include "ui/lab/whose_rate.h"

#include "core/experiments/range_test.h"
#include "ui/base/qt_text.h"

#include <QObject>

namespace lrlab::ui {

QString whoseRate(const Plan& design, const std::string& variable) {
    const std::vector<GroupShare> shares = groupSharesOf(design, variable);
    Strings whole;
    for (const auto& [group, share] : shares) {
        if (share == 1) {
            whole.push_back(group);
        }
    }
    if (shares.empty()) {
        return {};
    }
    if (whole.empty()) {
        return QObject::tr(", of which %1 gets %2 times")
            .arg(qt(shares.back().group), qt(brief(shares.back().share)));
    }
    return whole.size() > 1 && whole.size() == shares.size() ? QObject::tr(" for all groups")
           : whole.size() > 2 ? QObject::tr(" for %1 and %2 more").arg(qt(whole.back())).arg(whole.size() - 1)
                              : QObject::tr(" for %1").arg(qt(join(whole, " and ")));
}

} // namespace lrlab::ui
