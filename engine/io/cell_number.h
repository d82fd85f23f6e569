#pragma once

#include <string>
#include <string_view>

// Numbers as spreadsheets write them, with decimal commas and separators of thousands.
namespace matlens {

/// Whether `mark` could separate thousands: 1,234,567 but not 0,125 or 1,5.
bool isGrouped(std::string_view cell, std::string_view mark);

/// The cell with a decimal point and no separators of thousands.
std::string plainNumber(std::string_view cell, char decimalMark);

bool looksNumeric(std::string_view cell);

/// A title or a label, as opposed to a number, a mistyped one or a missing one.
bool isWord(std::string_view cell);

}  // namespace matlens
