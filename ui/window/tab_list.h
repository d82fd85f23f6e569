#pragma once

#include "ui/widgets/run_form.h"
#include "ui/widgets/tabs.h"

// The one list of the window's tabs.
namespace matlens {

/// `present` turns presenter mode on.
void addTabs(Tabs& tabs, Document& document, RunForm& runForm,
             const std::function<void()>& present);

/// Offers a file to the tabs that read files, and shows the one that takes it.
bool offerToTabs(Tabs& tabs, const QString& path);

}  // namespace matlens
