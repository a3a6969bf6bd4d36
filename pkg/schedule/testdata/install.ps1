# Parses each script that it is given, and runs the first against a stand-in for pawl.
foreach ($script in $args) {
    $tokens = $errors = $null
    [void][Management.Automation.Language.Parser]::ParseFile($script, [ref] $tokens, [ref] $errors)
    if ($errors -or ($tokens.Kind -match '^(AndAnd|OrOr|Question.*)$')) { throw "$script is not Windows PowerShell 5.1: $errors" }
}
& $args[0] -PawlHome 'C:\R&D $x\' -Serve -RunAs pawl
$LASTEXITCODE
& $args[0] -Remove
& $args[0] -WhatIf
