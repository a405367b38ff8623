namespace System.Runtime.CompilerServices;

/// <summary>The compiler needs this for a record's properties, and .NET Standard lacks it.</summary>
internal static class IsExternalInit;
