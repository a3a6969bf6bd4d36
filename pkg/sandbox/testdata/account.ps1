# Runs the account script with stand-ins for the Windows commands, which print what they are asked to do.
param([string] $Script, [string] $Folder, [string] $Existing, [switch] $Dry)

$tokens = $errors = $null
[void][Management.Automation.Language.Parser]::ParseFile($Script, [ref] $tokens, [ref] $errors)
$newer = $tokens | Where-Object Kind -In AndAnd, OrOr, QuestionMark, QuestionQuestion, QuestionQuestionEquals, QuestionDot
if ($errors -or $newer) { throw "not Windows PowerShell 5.1: $errors $newer" }

function Get-LocalUser { if ($Existing) { @{ Description = $Existing; SID = 'S-1' } } }
function Read-Host { 'typed' }
function New-LocalUser { Write-Host 'DID create'; @{ SID = 'S-1' } }
function Add-LocalGroupMember { Write-Host 'DID join' }
function icacls { Write-Host "DID $($args[1..2])"; $global:LASTEXITCODE = 0 }

try { & $Script -Folder $Folder -WhatIf:$Dry } catch { Write-Host $_.Exception.Message }
