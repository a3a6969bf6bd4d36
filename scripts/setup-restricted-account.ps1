#Requires -Version 5.1
<#
.SYNOPSIS
Makes a standard Windows account for running Pawl, with access to the folders that you name.

.DESCRIPTION
Windows has no sandbox that Pawl can put around an agent, so an agent can read and write whatever the
account that runs Pawl can. A separate account keeps it out of your own profile: keys, browser and logins.

Run this from an elevated PowerShell. -WhatIf needs no elevation, shows each step and changes nothing.
Running it again adds only what is missing. It never changes an account that it did not make.

To undo it, run "icacls FOLDER /remove NAME" for each folder, then "Remove-LocalUser NAME".

.PARAMETER Folder
Pawl's home and each repository. The account may change everything in them.

.PARAMETER Name
The account's name.

.EXAMPLE
.\setup-restricted-account.ps1 -Folder C:\pawl, C:\code\calc -WhatIf
#>
[CmdletBinding(SupportsShouldProcess = $true)]
param(
    [Parameter(Mandatory = $true)]
    [string[]] $Folder,

    [ValidatePattern('^[A-Za-z][A-Za-z0-9_-]{0,19}$')]
    [string] $Name = 'pawl'
)

Set-StrictMode -Version 2.0
$ErrorActionPreference = 'Stop'

$description = 'Runs Pawl and its agents'
$usersGroup = 'S-1-5-32-545' # the group's name is translated; its id is not

function Resolve-Folder([string] $Path) {
    if (-not (Test-Path -LiteralPath $Path -PathType Container)) {
        throw "$Path is not a folder. Create it, or correct -Folder."
    }
    $full = (Resolve-Path -LiteralPath $Path).ProviderPath
    $slash = [IO.Path]::DirectorySeparatorChar
    $trimmed = $full.TrimEnd($slash)
    $holdsProfile = "$HOME$slash".StartsWith("$trimmed$slash", [StringComparison]::OrdinalIgnoreCase)
    if ($holdsProfile -or $full -eq [IO.Path]::GetPathRoot($full)) {
        throw "$full is a whole drive or holds your profile. Name Pawl's home and each repository instead."
    }
    $trimmed
}

# Everything is checked before anything is changed.
$folders = @($Folder | ForEach-Object { Resolve-Folder $_ })
$account = Get-LocalUser -Name $Name -ErrorAction SilentlyContinue
if ($account -and $account.Description -ne $description) {
    throw "An account named $Name exists, and this script did not make it. Choose another with -Name."
}

if (-not $account -and $PSCmdlet.ShouldProcess($Name, 'Create a standard local account')) {
    $password = Read-Host -AsSecureString "Password for $Name"
    $account = New-LocalUser -Name $Name -Password $password -Description $description -PasswordNeverExpires
}

if ($PSCmdlet.ShouldProcess($Name, 'Add to the Users group')) {
    try {
        Add-LocalGroupMember -SID $usersGroup -Member $Name
    } catch {
        if ($_.FullyQualifiedErrorId -notlike 'MemberExists*') { throw }
    }
}

foreach ($path in $folders) {
    if ($PSCmdlet.ShouldProcess($path, "Let $Name change this folder")) {
        icacls $path /grant "*$($account.SID):(OI)(CI)M" /Q
        if ($LASTEXITCODE -ne 0) {
            throw "icacls could not change $path. Run this from an elevated PowerShell."
        }
    }
}

Write-Output "Next, open a shell as the account: runas /user:$Name powershell"
Write-Output 'In it, install your agent CLIs and log in to them, set git''s user.name and user.email, and run:'
foreach ($path in $folders) {
    Write-Output "  git config --global --add safe.directory `"$($path.Replace('\', '/'))`""
}
